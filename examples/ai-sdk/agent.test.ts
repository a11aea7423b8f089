import { expect, it } from "vitest";
import { firstVerdict } from "../../tests/support/first-verdict.js";
import { loopback } from "../../tests/support/loopback.js";
import { sendOpenAI } from "../../tests/support/openai-replies.js";
import { runNode } from "../../tests/support/run-node.js";

it("judges the agent's run once, and not the judge's own call", async () => {
  const replies = [
    { toolCalls: [{ id: "c1", name: "forecast", arguments: { city: "Oslo" } }] },
    "Yes, take one.",
  ];
  const { url, requests } = await loopback((request, response) =>
    sendOpenAI(
      request,
      response,
      replies.shift() ?? firstVerdict(request.json.response_format.json_schema.schema),
    ),
  );
  const { code, stdout } = await runNode(new URL("./agent.ts", import.meta.url), [], {
    env: { BASE_URL: url },
  });
  expect(stdout.trim().split("\n").sort()).toEqual([
    "Yes, take one.",
    expect.stringMatching(/^weather task-completion: \d+$/),
    "weather tool-errors: 100",
  ]);
  expect(requests).toHaveLength(3);
  expect(requests[2]?.text).toContain("Rain in Oslo");
  expect(code).toBe(0);
});
