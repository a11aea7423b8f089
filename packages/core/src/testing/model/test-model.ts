import { errorCases } from "./error-cases.js";
import type { ModelUnderTest } from "./provider-stub.js";
import { replyCases } from "./reply-cases.js";

/**
 * The `JudgeModel` conformance suite, over real HTTP on loopback. Pass the `it` or `test` of any
 * test runner.
 */
export function testModel(
  it: (name: string, run: () => Promise<void>) => unknown,
  subject: ModelUnderTest,
): void {
  for (const [name, run] of [...replyCases(subject), ...errorCases(subject)]) it(name, run);
}
