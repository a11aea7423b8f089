import { expect, it } from "vitest";
import { sendOllama } from "../../packages/ollama/test/replies.ts";
import { firstVerdict } from "../../tests/support/first-verdict.ts";
import { loopback } from "../../tests/support/loopback.ts";
import { ollamaUrl } from "../../tests/support/outside.ts";
import { runNode } from "../../tests/support/run-node.ts";

const runOn = (OLLAMA_HOST?: string) =>
  runNode(new URL("local.ts", import.meta.url), ["toy"], { env: { OLLAMA_HOST } });

it("judges the answer", async () => {
  const { url } = await loopback((request, response) => {
    const { format } = request.json;
    sendOllama(request, response, { text: format ? firstVerdict(format) : "Scattering." });
  });
  expect((await runOn(url)).stdout).toBe("Scattering.\ntask-completion scored: 100\n");
});

it.skipIf(!ollamaUrl)("gets a verdict from a real Ollama", async () => {
  expect((await runOn(ollamaUrl)).stdout).toMatch(/task-completion (scored: \d+|skipped: null)\n$/);
});
