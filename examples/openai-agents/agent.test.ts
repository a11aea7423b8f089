import { expect, it } from "vitest";
import { loopback } from "../../tests/support/loopback.ts";
import { sendOpenAI } from "../../tests/support/openai-replies.ts";
import { runNode } from "../../tests/support/run-node.ts";

it("judges the agent's run", async () => {
  const toolCalls = [{ id: "c1", name: "forecast", arguments: { city: "Bergen" } }];
  const { url, requests } = await loopback((request, response) =>
    sendOpenAI(request, response, requests.length === 1 ? { toolCalls } : "Yes."),
  );
  // The SDK makes no traces under NODE_ENV=test.
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: "test", NODE_ENV: "production" };
  const { stdout } = await runNode(new URL("agent.ts", import.meta.url), [], { env });
  expect(stdout).toBe("Yes.\nweather empty-response: 100\nweather tool-errors: 100\n");
});
