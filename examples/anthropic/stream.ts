// A streamed answer from Anthropic, captured under the request's id. Needs ANTHROPIC_API_KEY.
import Anthropic from "@anthropic-ai/sdk";
import { anthropicModel, captureAnthropic } from "@spotcheck/anthropic";
import { createSpotcheck } from "@spotcheck/core";
import { taskCompletion } from "@spotcheck/judges";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [taskCompletion({ model: anthropicModel({ model: "claude-haiku-5-5" }) })],
});
const anthropic = captureAnthropic(new Anthropic(), spotcheck, { agentName: "support" });

await spotcheck.scope({ id: "request-1", tenantId: "acme" }, async () => {
  const stream = anthropic.messages.stream({
    model: "claude-haiku-5-5",
    max_tokens: 500,
    messages: [{ role: "user", content: "How do I reset a router?" }],
  });
  await stream.on("text", (text) => process.stdout.write(text)).done();
});

await spotcheck.drain();
const { items } = await spotcheck.results({ tenantId: "acme" });
for (const { runId, judge, score } of items) console.log(`\n${runId} ${judge}: ${score}`);
await spotcheck.close();
