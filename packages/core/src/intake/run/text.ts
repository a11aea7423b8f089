import type { Message } from "../../contracts/messages.js";

/** What a message says, without its reasoning, tool calls or media. */
export function textOf(message: Message): string {
  let text = "";
  message.parts.forEach((part, index) => {
    if (part.type !== "text") return;
    // A model's adjacent blocks are one text, cut mid-sentence wherever it cites a source.
    const continues = message.role === "assistant" && message.parts[index - 1]?.type === "text";
    text += text === "" || continues ? part.content : `\n${part.content}`;
  });
  return text;
}
