import { type Message, type RecordedRun, textOf } from "@spotcheck/core";

/** The agent's messages under review: all of a whole conversation, or else the response's. */
export function agentMessages({ inputs, wholeConversation }: RecordedRun): Message[] {
  const earlier = wholeConversation ? inputs.messages : [];
  return [...earlier, ...inputs.modelResponse.messages].filter(({ role }) => role === "assistant");
}

/** What the agent wrote to the user in those messages. */
export function agentTexts(run: RecordedRun): string[] {
  return agentMessages(run)
    .map((message) => textOf(message))
    .filter((text) => text.trim());
}
