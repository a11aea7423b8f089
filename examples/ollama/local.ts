// An agent and its judge, both on a local Ollama. Run it with a model's name: local.ts qwen3
import { createSpotcheck } from "@spotcheck/core";
import { taskCompletion } from "@spotcheck/judges";
import { captureOllama, ollamaModel } from "@spotcheck/ollama";
import { Ollama } from "ollama";

const model = process.argv[2] ?? "qwen3";
const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1, judgeTimeout: "5m" },
  judges: [taskCompletion({ model: ollamaModel({ model }) })],
});
const client = new Ollama({ host: process.env.OLLAMA_HOST });
const ollama = captureOllama(client, spotcheck, { agentName: "tutor" });

const { message } = await ollama.chat({
  model,
  messages: [{ role: "user", content: "Why is the sky blue?" }],
});
console.log(message.content);

await spotcheck.drain();
for (const { judge, status, score } of (await spotcheck.results()).items) {
  console.log(`${judge} ${status}: ${score}`);
}
await spotcheck.close();
