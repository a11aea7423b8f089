// Any function becomes an observed agent, whether it returns its answer or streams it.
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [emptyResponse()],
});

async function* answer(question: string): AsyncGenerator<string> {
  if (question.includes("open")) yield* ["From 9:00 ", "to 17:00."];
}

const agent = spotcheck.wrap(answer, { agentName: "support" });

for (const [id, question] of [
  ["request-1", "When are you open?"],
  ["request-2", "Do you ship abroad?"],
] as const) {
  await spotcheck.scope({ id, tenantId: "acme" }, async () => {
    for await (const chunk of agent(question)) process.stdout.write(chunk);
  });
}

await spotcheck.drain();
for (const { tenantId, runId, judge, score } of (await spotcheck.results({ order: "worst" }))
  .items) {
  console.log(`\n${tenantId}/${runId} ${judge}: ${score}`);
}
await spotcheck.close();
