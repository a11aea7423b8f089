import { expect, it } from "vitest";
import { loopback, sendJson } from "../../tests/support/loopback.js";
import { runNode } from "../../tests/support/run-node.js";

it("prints the result of a traced call as an event and as metrics", async () => {
  const content = [{ type: "text", text: "Use the link on the sign-in page." }];
  const usage = { input_tokens: 9, output_tokens: 9 };
  const reply = {
    id: "m",
    type: "message",
    role: "assistant",
    content,
    usage,
    stop_reason: "end_turn",
  };
  const { url } = await loopback((_, response) => sendJson(response, reply));
  const env = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "test",
    NO_COLOR: "1",
    FORCE_COLOR: undefined,
  };
  const { code, stdout } = await runNode(new URL("./spans.ts", import.meta.url), [], { env });
  expect(stdout).toContain("'gen_ai.evaluation.result'");
  expect(stdout).toContain("'gen_ai.evaluation.score.value': 100");
  expect(stdout).toMatch(/traceId: '[\da-f]{32}'/);
  expect(stdout).toContain("'spotcheck.runs'");
  expect(code).toBe(0);
});
