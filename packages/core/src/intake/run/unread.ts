import type { Json, JsonObject } from "../../contracts/json.js";
import type { ToolCallPart } from "../../contracts/messages.js";
import { ARGUMENT_KEYS } from "../parts/build.js";
import { fieldsOf, firstText, isList, isObject, isPresent } from "../parts/fields.js";
import { jsonIn } from "../parts/json-text.js";
import type { Place } from "../parts/reader.js";
import { parseArguments } from "./serialised.js";

// Finds what the readers passed over. It goes by the look of a value, whatever key it is under.

export type Path = (string | number)[];
/** True ends the search here, and false keeps it out of the value. */
type Test = (value: JsonObject) => boolean | undefined;

const CALLS_KEY = /^(tool|function)[_-]?(calls?|uses?|invocations?|requests?)$/i;
const CALL_TYPE = /^(tool|function)([_-]?(call|use|invocation))?$/i;
const SPEAKER_KEYS = ["role", "speaker", "sender", "author", "from", "source", "type", "kind"];
const SPEAKER = /^(user|human|assistant|ai|gpt|model|bot|chatbot|agent|tool|system)(_?message)?$/i;
const WORDS_KEY = /^(content|parts|blocks|text|message|msg|body|value|utterance|says?|said)s?$/i;
const DELTA_KEY = /^(delta|text_?delta|content_?delta)$/i;

function search(value: Json, test: Test): Path | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const found = isList(value) ? undefined : test(value);
  if (found !== undefined) return found ? [] : undefined;
  for (const key of isList(value) ? value.keys() : Object.keys(value)) {
    const path = search((value as JsonObject)[key] ?? null, test);
    if (path) return [key, ...path];
  }
  return undefined;
}

interface Sighting {
  readonly id: Json | undefined;
  readonly name: string;
  readonly written: Json | undefined;
  /** False if ordinary data could look so, as `{ name, parameters }` does. */
  readonly certain: boolean;
}

function sightCall(value: JsonObject): Sighting | undefined {
  const inner = fieldsOf(value.function);
  const typed = value.toolCallId && /^tool-(.+)/.exec(String(value.type))?.[1];
  const tool = firstText(value.toolName, value.tool_name, value.tool, inner.name, typed);
  const name = tool ?? firstText(value.name, value.function);
  if (name === undefined) return undefined;
  const fields = { ...value, ...inner };
  const key = [...ARGUMENT_KEYS, "toolInput", "tool_input"].find((each) => isPresent(fields[each]));
  const isDefinition = key === "parameters" && "properties" in fieldsOf(fields.parameters);
  if (key === undefined || isDefinition) return undefined;
  const written = fields[key];
  const certain =
    CALL_TYPE.test(firstText(value.type) ?? "") ||
    (isObject(jsonIn(written) ?? written) && (tool !== undefined || key.startsWith("arg")));
  const id = value.toolCallId ?? value.tool_call_id ?? value.call_id ?? value.toolUseId ?? value.id;
  return { id, name, written, certain };
}

function listsCalls(value: JsonObject): boolean {
  return Object.keys(value).some((key) => {
    const calls = CALLS_KEY.test(key) && (jsonIn(value[key]) ?? value[key]);
    return isList(calls) ? calls.length > 0 : isObject(calls) && "name" in calls;
  });
}

function looksSpoken(value: JsonObject): boolean {
  if (firstText(value.tool_call_id, value.toolCallId, value.tool_use_id, value.part_kind))
    return true;
  if (/^(function|tool)_call$/.test(firstText(value.from, value.role) ?? "")) return true;
  const speaks = SPEAKER_KEYS.some((key) => {
    const speaker = firstText(value[key], fieldsOf(value[key]).role);
    // Much data has a type or a source of "user", "model" or "system".
    const isLoose = key === "type" || key === "kind" || key === "source";
    return (
      speaker && SPEAKER.test(speaker) && (!isLoose || /human|assistant|message/i.test(speaker))
    );
  });
  return speaks && Object.keys(value).some((key) => WORDS_KEY.test(key) && value[key]);
}

/** Where a value that no reader knows holds a message. */
export function findMessage(value: Json, at: Place): Path | undefined {
  return search(value, (each) => at.holdsMessages(each) || looksSpoken(each) || undefined);
}

/** Where a value that no reader knows shows that it is more than an agent's structured output. */
export function findConversation(value: Json, at: Place): Path | undefined {
  const isChunk = (item: Json): boolean =>
    Object.entries(fieldsOf(item)).some(
      ([key, delta]) =>
        DELTA_KEY.test(key) &&
        (isObject(delta) ||
          /delta|token|chunk/i.test(String(fieldsOf(item).type ?? fieldsOf(item).event))),
    );
  if (isList(value) && value.length > 1 && value.some(isChunk)) return [value.findIndex(isChunk)];
  return search(
    value,
    (each) =>
      at.holdsMessages(each) ||
      looksSpoken(each) ||
      listsCalls(each) ||
      sightCall(each)?.certain ||
      undefined,
  );
}

/** Where messages hold a call that is not among `calls`. Frameworks repeat those that are. */
export function findUnreadCall(
  value: Json,
  calls: readonly ToolCallPart[],
  vouchedFor: ReadonlySet<Json | undefined>,
): Path | undefined {
  const ids = new Set(calls.map(({ id, name }) => id && `${name} ${id}`));
  let spelt: Set<string> | undefined;
  return search(value, (each) => {
    if (vouchedFor.has(each)) return false;
    const call = sightCall(each);
    if (!call) return (calls.length === 0 && listsCalls(each)) || undefined;
    if (ids.has(`${call.name} ${call.id}`)) return false;
    spelt ??= new Set(calls.map((read) => JSON.stringify([read.name, read.arguments])));
    return !spelt.has(JSON.stringify([call.name, parseArguments(call.written)]));
  });
}
