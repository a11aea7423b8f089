import type { Json, JsonObject } from "../../contracts/json.js";
import type { Message, Part } from "../../contracts/messages.js";
import { flatCall, isCall, resultPart, textParts } from "../parts/build.js";
import { asText, fieldsOf, firstText, isList, isPresent, listOf } from "../parts/fields.js";
import { jsonIn } from "../parts/json-text.js";
import { pythonIn } from "../parts/python-text.js";
import type { Place, Reader } from "../parts/reader.js";
import { roleOf } from "./openai-chat.js";

const SPEAKERS = new Map<Json | undefined, string>([
  ["gpt", "assistant"],
  ["chatgpt", "assistant"],
  ["function_call", "assistant"],
  ["function-call", "assistant"],
  ["tool_call", "assistant"],
  ["observation", "tool"],
  ["function_response", "tool"],
  ["function-response", "tool"],
  ["tool_response", "tool"],
]);

interface Turn {
  readonly from: string;
  readonly value: Json;
}

/** Some data sets keep these speakers, under OpenAI's keys. */
function turnOf({ from, value, role, content }: JsonObject): Turn | undefined {
  if (SPEAKERS.has(role) && isPresent(content)) return { from: String(role), value: content };
  const isKnown = SPEAKERS.has(from) || roleOf(from) !== undefined;
  return isKnown && isPresent(value) && typeof value !== "number"
    ? { from: String(from), value }
    : undefined;
}

const isTaggedResult = ({ role, content }: JsonObject): boolean =>
  (role === "user" || role === "tool") &&
  typeof content === "string" &&
  /^\s*<tool_response>/.test(content);

/** A chat template's tags, left in chat messages. With no result after it, a call in tags is only text. */
function taggedTurn(
  message: JsonObject,
  step: Message | undefined,
  next: JsonObject,
): Turn | undefined {
  const { role, content: value } = message;
  if (typeof value !== "string") return undefined;
  if (role === "user") {
    const isAwaited = step?.role === "tool" || step?.parts.some(isCall);
    return isAwaited && isTaggedResult(message) ? { from: "tool", value } : undefined;
  }
  const isAnswered = role === "assistant" && (next.role === "tool" || isTaggedResult(next));
  const isOnlyTagged =
    isAnswered && listOf(message.tool_calls).length === 0 && value.includes("</tool_call>");
  return isOnlyTagged ? { from: role, value } : undefined;
}

function callsIn(written: Json, at: Place): Part[] {
  const calls = typeof written === "string" ? (jsonIn(written) ?? pythonIn(written)) : written;
  if (calls === undefined)
    throw at.refusal("is a tool call that is not JSON. Write { name, arguments }.");
  return listOf(calls).map((call) => flatCall(fieldsOf(call), at));
}

/** Calls are a turn of their own, or stand in the text between `<tool_call>` tags. */
function agentParts(from: string, value: Json, at: Place): Part[] {
  if (typeof value !== "string") return /call/.test(from) ? callsIn(value, at) : at.parts(value);
  const pieces = value.split(/<\/?tool_call>/);
  if (pieces.length > 2) {
    return pieces.flatMap((piece, index) =>
      index % 2 === 1 ? callsIn(piece, at) : textParts("text", piece.trim()),
    );
  }
  if (!/call/.test(from)) return textParts("text", value);
  const [thinking = ""] = /^\s*<think>.*?<\/think>/s.exec(value) ?? [];
  return [...textParts("text", thinking), ...callsIn(value.slice(thinking.length), at)];
}

/** One observation answers all the calls before it, in tags or as a list. */
function results(value: Json, step: Message | undefined): Part[] {
  const calls = step?.parts.filter(isCall).length ?? 0;
  const list = jsonIn(value) ?? value;
  if (calls > 1 && isList(list) && list.length === calls) {
    return list.map((each) => resultPart(undefined, undefined, each));
  }
  const pieces = asText(value).split(/<\/?tool_response>/);
  if (pieces.length === 1) return [resultPart(undefined, undefined, value)];
  return pieces.flatMap((piece) =>
    piece.trim() ? resultPart(undefined, undefined, piece.trim()) : [],
  );
}

export const shareGpt: Reader = {
  name: "ShareGPT",

  request({ conversations, system }, at) {
    if (!at.holdsMessages(conversations)) return undefined;
    return [...at.in("system").system(system), ...at.in("conversations").messages(conversations)];
  },

  response: ({ conversations }, at) =>
    at.holdsMessages(conversations) ? at.in("conversations").messages(conversations) : undefined,

  isMessage: (value) => turnOf(value) !== undefined,

  message(message, at, before, next) {
    const { from, value = null } =
      turnOf(message) ?? taggedTurn(message, before.at(-1), fieldsOf(next)) ?? {};
    if (!from) return undefined;
    const role = roleOf(firstText(SPEAKERS.get(from), from));
    if (!role) return undefined;
    if (role === "tool") return [{ role, parts: results(value, before.at(-1)) }];
    const place = at.in("value");
    return [
      { role, parts: role === "assistant" ? agentParts(from, value, place) : place.parts(value) },
    ];
  },
};
