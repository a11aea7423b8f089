// Captures an AI SDK agent, and judges it with an AI SDK model.
// Set BASE_URL to an OpenAI-compatible server, and MODEL to one of its models.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { aiSdkModel, captureAiSdk } from "@spotcheck/ai-sdk";
import { createSpotcheck } from "@spotcheck/core";
import { taskCompletion, toolErrors } from "@spotcheck/judges";
import { registerTelemetry, ToolLoopAgent, tool } from "ai";
import { z } from "zod";

const provider = createOpenAICompatible({
  name: "local",
  baseURL: process.env.BASE_URL ?? "http://localhost:11434/v1",
  supportsStructuredOutputs: true,
});
const model = provider(process.env.MODEL ?? "qwen3");

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [toolErrors(), taskCompletion({ model: aiSdkModel({ model }) })],
});
registerTelemetry(captureAiSdk(spotcheck));

const agent = new ToolLoopAgent({
  model,
  telemetry: { functionId: "weather" },
  tools: {
    forecast: tool({
      description: "Tomorrow's weather in a city",
      inputSchema: z.object({ city: z.string() }),
      execute: ({ city }) => `Rain in ${city}`,
    }),
  },
});
const { text } = await agent.generate({ prompt: "Do I need an umbrella in Oslo tomorrow?" });
console.log(text);

await spotcheck.drain();
for (const { agentName, judge, score } of (await spotcheck.results()).items) {
  console.log(`${agentName} ${judge}: ${score}`);
}
await spotcheck.close();
