import type { Message } from "../../contracts/messages.js";
import type { RecordedRun } from "../../contracts/run.js";
import { textOf } from "./text.js";
import { errorOf } from "./tool-error.js";

/** A run's messages, parted where the agent began on the last request. */
export interface Turn {
  /** The system prompt, the earlier turns and the request. */
  readonly background: readonly Message[];
  /** All that the agent did about the request, whether it came in `messages` or in `response`. */
  readonly steps: readonly Message[];
}

/** Some APIs take a tool's screenshot or progress only in the user's name. That is no request. */
function isRequest(message: Message, before: Message | undefined): boolean {
  const { role, parts, midTurn } = message;
  if (role !== "user" || midTurn) return false;
  if (parts.length > 0 && parts.every(({ type }) => type === "other")) return false;
  return before?.role !== "tool" || textOf(message).trim() !== "";
}

/** Where the steps after the last request begin. With no request, after the system prompt. */
export function turnStart(messages: readonly Message[]): number {
  const request = messages.findLastIndex((each, index) => isRequest(each, messages[index - 1]));
  const start = messages.findIndex(
    ({ role }, index) => index > request && (role === "assistant" || role === "tool"),
  );
  return start === -1 ? messages.length : start;
}

export function usesTools({ parts }: Message): boolean {
  return parts.some(({ type }) => type === "tool_call" || type === "tool_call_response");
}

/** What a step did, without the details that differ between two copies of it. */
export function gist(message: Message): string {
  const tools = message.parts.flatMap((part): unknown[] => {
    if (part.type === "tool_call") return [part.id, part.name, part.arguments];
    return part.type === "tool_call_response" ? [part.id, errorOf(part) === undefined] : [];
  });
  return JSON.stringify([message.role, textOf(message).trim(), tools]);
}

/** A loop that adds each reply to its messages passes the end of its turn twice. */
function joinOnce(sent: readonly Message[], response: readonly Message[]): readonly Message[] {
  const [last, first] = [sent.at(-1), response[0]];
  if (!last || !first) return [...sent, ...response];
  const isShared = (count: number): boolean =>
    sent.slice(-count).every((each, i) => gist(each) === gist(response[i] ?? first));
  // All that the two could share, or else only the last step, whose results came later.
  const shared = [Math.min(sent.length, response.length), 1].find(isShared);
  if (shared) return [...sent.slice(0, -shared), ...response];
  const isItsText = response.length === 1 && !usesTools(first) && last.role === "assistant";
  const text = textOf(first).trim();
  return isItsText && text && text === textOf(last).trim() ? sent : [...sent, ...response];
}

/** Tells the agent's work on the last request from what led up to it. */
export function turnOf({ inputs }: Pick<RecordedRun, "inputs">): Turn {
  const { messages, modelResponse } = inputs;
  const start = turnStart(messages);
  const sent = messages.slice(start);
  // An answer that was already there never stands in for one that did not come.
  if (modelResponse.messages.every(({ parts }) => parts.length === 0) && !sent.some(usesTools)) {
    return { background: messages, steps: modelResponse.messages };
  }
  return { background: messages.slice(0, start), steps: joinOnce(sent, modelResponse.messages) };
}
