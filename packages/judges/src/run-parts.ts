import { type Message, type RecordedRun, textOf, turnOf } from "@spotcheck/core";

/** The agent's messages under review: all of a whole conversation, or else the last turn's. */
export function agentMessages(run: RecordedRun): Message[] {
  const { background, steps } = turnOf(run);
  const earlier = run.wholeConversation ? background : [];
  return [...earlier, ...steps].filter(({ role }) => role === "assistant");
}

/** What the agent wrote to the user in those messages. */
export function agentTexts(run: RecordedRun): string[] {
  return agentMessages(run)
    .map((message) => textOf(message))
    .filter((text) => text.trim());
}
