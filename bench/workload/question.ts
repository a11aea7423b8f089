export const MODEL = "gpt-4.1-mini";
export const QUESTION = "Did the agent do what the user asked?";
export const LABELS = ["pass", "fail"] as const;

/** How a library with no layout of its own is shown a run. */
export function promptFor(messages: unknown, response: unknown): string {
  return `Conversation:\n${JSON.stringify(messages)}\n\nAnswer:\n${response}`;
}

export const TEMPLATE = `${QUESTION}\n\nConversation:\n{{{input}}}\n\nAnswer:\n{{{output}}}`;
