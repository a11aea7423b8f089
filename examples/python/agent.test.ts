import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { loopback } from "../../tests/support/loopback.js";
import { sendOpenAI } from "../../tests/support/openai-replies.js";
import { otlpServer } from "../../tests/support/otlp-server.js";
import { pythonPath } from "../../tests/support/outside.js";

it.skipIf(!pythonPath)("gets a score for each run of the Python agent", async () => {
  const { env, judged } = await otlpServer();
  const asks = (number) => ({
    toolCalls: [{ id: "c1", name: "find_order", arguments: { number } }],
  });
  const replies = [asks(7), "In Leeds.", asks(8), "It is on its way."];
  const model = await loopback((request, response) =>
    sendOpenAI(request, response, replies.shift()),
  );
  const ask = (question, more) =>
    promisify(execFile)(pythonPath, [`${import.meta.dirname}/agent.py`, question], {
      env: { ...env, ...more, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "test" },
    });

  expect(await ask("Where is order 7?", {})).toEqual({ stdout: "In Leeds.\n", stderr: "" });
  await ask("Where is order 8?", {
    OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
    OTEL_RESOURCE_ATTRIBUTES: "deployment.environment.name=staging",
  });
  expect(await judged(2)).toMatchObject([
    {
      run: { agentName: "support", metadata: { release: "1.4.0", environment: "staging" } },
      results: [{ score: 0, reason: expect.stringContaining("There is no order 8.") }],
    },
    { run: { inputs: { modelResponse: { text: "In Leeds." } } }, results: [{ score: 100 }] },
  ]);
});
