import { expect, it } from "vitest";
import { loopback } from "../../tests/support/loopback.ts";
import { sendOpenAI } from "../../tests/support/openai-replies.ts";
import { runNode } from "../../tests/support/run-node.ts";

it("scores the run with both judges", async () => {
  const verdict = JSON.stringify({ justification: "It asks for a YES.", label: "clear" });
  const server = await loopback((request, response) => sendOpenAI(request, response, verdict));

  const { code, stdout } = await runNode(new URL("custom-judge.ts", import.meta.url), [], {
    env: { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "test" },
  });

  expect(stdout).toBe(
    "quotes-real-prices: 50. 1 of 2 prices came from a tool.\nnext-step: 100. It asks for a YES.\n",
  );
  expect(code).toBe(0);
  expect(server.requests[0]?.text).toMatch(/what to do next.*Fare difference: \$80/);
});
