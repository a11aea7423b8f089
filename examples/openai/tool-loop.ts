// A hand-written tool loop on OpenAI, captured and judged. Needs OPENAI_API_KEY.
import { createSpotcheck } from "@spotcheck/core";
import { taskCompletion, toolErrors } from "@spotcheck/judges";
import { captureOpenAI, openaiModel } from "@spotcheck/openai";
import OpenAI from "openai";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [taskCompletion({ model: openaiModel({ model: "gpt-6-luna" }) }), toolErrors()],
});
const openai = captureOpenAI(new OpenAI(), spotcheck, { agentName: "support" });

const messages: OpenAI.ChatCompletionMessageParam[] = [
  { role: "user", content: "Where is my order?" },
];
for (let step = 0; step < 5; step++) {
  const { choices } = await openai.chat.completions.create({
    model: "gpt-6-luna",
    messages,
    tools: [{ type: "function", function: { name: "order_status" } }],
  });
  const message = choices[0]?.message;
  if (!message?.tool_calls?.length) {
    console.log(message?.content);
    break;
  }
  messages.push(message);
  for (const { id } of message.tool_calls) {
    messages.push({ role: "tool", tool_call_id: id, content: "Shipped. It arrives on Friday." });
  }
}

// A server would keep running. A script waits for its judges.
await spotcheck.drain();
for (const { judge, mean } of await spotcheck.summary()) console.log(`${judge}: ${mean}`);
await spotcheck.close();
