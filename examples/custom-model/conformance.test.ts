import { expect, it } from "vitest";
import { runNode } from "../../tests/support/run-node.ts";

it("passes the conformance suite under Node's own test runner", async () => {
  const { code, stdout } = await runNode(new URL("conformance.ts", import.meta.url));
  expect(stdout).toMatch(/pass [1-9]\d\b[\s\S]*fail 0/);
  expect(code).toBe(0);
});
