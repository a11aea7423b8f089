// A LangGraph agent whose subgraph has a failing tool. Needs OPENAI_API_KEY.
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse, toolErrors } from "@spotcheck/judges";
import { captureLangChain } from "@spotcheck/langchain";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [toolErrors(), emptyResponse()],
});

const reserveSeat = tool(
  (): string => {
    throw new Error("The booking service is down.");
  },
  { name: "reserve_seat", description: "Reserves a seat.", schema: z.object({ to: z.string() }) },
);
const booking = createAgent({
  model: new ChatOpenAI({ model: "gpt-6-luna" }),
  tools: [reserveSeat],
});

const graph = new StateGraph(MessagesAnnotation)
  .addNode("booking", booking.graph)
  .addEdge(START, "booking")
  .compile({ name: "travel", checkpointer: new MemorySaver() })
  .withConfig({ callbacks: [captureLangChain(spotcheck)] });

const { messages } = await graph.invoke(
  { messages: "Reserve me a seat to Bergen." },
  { configurable: { thread_id: "trip-1" } },
);
console.log(messages.at(-1)?.text);

await spotcheck.drain();
for (const { agentName, judge, score, reason } of (await spotcheck.results()).items) {
  console.log(`${agentName} ${judge}: ${score}${score === 100 ? "" : `. ${reason}`}`);
}
await spotcheck.close();
