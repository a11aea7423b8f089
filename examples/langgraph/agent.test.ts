import { expect, it } from "vitest";
import { loopback } from "../../tests/support/loopback.ts";
import { sendOpenAI } from "../../tests/support/openai-replies.ts";
import { runNode } from "../../tests/support/run-node.ts";

it("fails the run whose subgraph's tool failed, though its answer looks fine", async () => {
  const toolCalls = [{ id: "c1", name: "reserve_seat", arguments: { to: "Bergen" } }];
  const replies = [{ toolCalls }, { id: "chatcmpl-2", text: "You are all set." }];
  const { url } = await loopback((request, response) =>
    sendOpenAI(request, response, replies.shift() ?? ""),
  );
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: "test", LANGSMITH_TRACING: "false" };
  const { stdout, stderr } = await runNode(new URL("agent.ts", import.meta.url), [], { env });
  expect(stderr).toBe("");
  expect(stdout.trim().split("\n").sort()).toEqual([
    "You are all set.",
    "travel empty-response: 100",
    'travel tool-errors: 0. reserve_seat (in the sub-agent booking) returned an error: "The booking service is down.".',
  ]);
});
