import type { RecordedRun, Run } from "../../contracts/run.js";

/** A recorded run as plain JSON that can be observed again, and is then recorded unchanged. */
export function toRun(recorded: RecordedRun): Run {
  const { inputs, wholeConversation, followUp, completedAt, ...fields } = recorded;
  const { messages, modelResponse } = inputs;
  const run = { ...fields, completedAt: new Date(completedAt).toISOString() };
  if (!wholeConversation) return { ...run, messages, response: modelResponse.messages };
  // An answer always follows a user message. Anywhere else it only stands for "no output".
  const answer = messages.at(-1)?.role === "user" ? modelResponse.messages : [];
  return { ...run, messages: [...messages, ...answer, ...followUp] };
}
