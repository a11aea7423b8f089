// An agent of the OpenAI Agents SDK, captured from its traces. Needs OPENAI_API_KEY.
import { Agent, run, setTraceProcessors, tool } from "@openai/agents";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse, toolErrors } from "@spotcheck/judges";
import { captureAgents } from "@spotcheck/openai/agents";
import { z } from "zod";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [toolErrors(), emptyResponse()],
});
// To keep sending traces to OpenAI as well, use addTraceProcessor instead.
setTraceProcessors([captureAgents(spotcheck)]);

const forecast = tool({
  name: "forecast",
  description: "Tomorrow's weather in a city.",
  parameters: z.object({ city: z.string() }),
  execute: ({ city }) => `Rain in ${city}.`,
});
const agent = new Agent({ name: "weather", model: "gpt-6-luna", tools: [forecast] });
console.log((await run(agent, "Will I need an umbrella in Bergen?")).finalOutput);

await spotcheck.drain();
for (const { agentName, judge, mean } of await spotcheck.summary()) {
  console.log(`${agentName} ${judge}: ${mean}`);
}
await spotcheck.close();
