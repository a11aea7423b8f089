import type { Message, Part } from "../../contracts/messages.js";
import { jsonIn } from "./json-text.js";

/** Most models write `<think>`. Mistral's write `[THINK]`, Kimi's `◁think▷` and Seed's `<seed:think>`. */
const tagWith = (slash: string): string =>
  `[<[◁]${slash}(?:(?:seed:)?[Tt]hink(?:ing)?[>▷]|THINK(?:ING)?>|THINK\\])`;
const TAG = new RegExp(tagWith("/?"));
const CODE_OR_TAG = new RegExp(`${/```[\s\S]*?```|`[^`\n]*`/.source}|${tagWith("(/?)")}`, "g");
const CLOSING_TAG = new RegExp(tagWith("/"), "g");

/** Whether the tag is a word in a sentence, as in an answer about such tags. */
function isMentioned(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(start - 2, 0), start), text.slice(end, end + 2)];
  if (/["'(]$/.test(before) && /^["')]/.test(after)) return true;
  return /[\p{L},] $/u.test(before) && /^( \p{Ll}|[.,;:!?<…])/u.test(after);
}

function split(text: string): Part[] {
  const parts: Part[] = [];
  const add = (type: "text" | "reasoning", content: string): unknown =>
    content.trim() && parts.push({ type, content: type === "text" ? content : content.trim() });
  const tokens = new RegExp(CODE_OR_TAG);
  let done = 0;
  let mentionedOpening = false;
  for (let tag = tokens.exec(text); tag; tag = tokens.exec(text)) {
    if (tag[1] === undefined) continue;
    const closes = tag[1] === "/";
    if ((closes && mentionedOpening) || isMentioned(text, tag.index, tokens.lastIndex)) {
      mentionedOpening = !closes;
      continue;
    }
    const before = text.slice(done, tag.index);
    // A chat template may write the opening tag itself, so that the reply holds only the other.
    if (closes) add("reasoning", before);
    else {
      CLOSING_TAG.lastIndex = tokens.lastIndex;
      const closing = CLOSING_TAG.exec(text);
      // Thinking that was cut off begins the reply. Further on, it is only a stray tag.
      if (!closing && before.trim()) break;
      add("text", before);
      add("reasoning", text.slice(tokens.lastIndex, closing?.index));
      tokens.lastIndex = closing ? CLOSING_TAG.lastIndex : text.length;
    }
    done = tokens.lastIndex;
  }
  add("text", done === 0 ? text : text.slice(done).trimStart());
  return parts;
}

/** Parts a model's thinking from its answer, where a server left both in the text. */
export function withThinkingApart(message: Message): Message {
  const isTagged = (part: Part): boolean =>
    part.type === "text" && TAG.test(part.content) && jsonIn(part.content) === undefined;
  if (message.role !== "assistant" || !message.parts.some(isTagged)) return message;
  const joined: Part[] = [];
  for (const part of message.parts) {
    const last = joined.at(-1);
    if (part.type !== "text" || last?.type !== "text") joined.push(part);
    else joined[joined.length - 1] = { type: "text", content: last.content + part.content };
  }
  const parts = joined.flatMap((part) => (part.type === "text" ? split(part.content) : part));
  return { ...message, parts };
}
