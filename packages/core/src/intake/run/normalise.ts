import type { Json, JsonObject } from "../../contracts/json.js";
import type { Message, Part, Role } from "../../contracts/messages.js";
import { chatMessages, hasContentKey, roleOf } from "./chat-message.js";
import { asText, fieldsOf, isList, isObject, listOf } from "./fields.js";
import { PENDING } from "./instances.js";
import { describeKind, invalidRun } from "./invalid-run.js";
import { contentParts, isReplyBlock, textParts } from "./parts.js";
import { isItem, isKnownItem, itemMessage } from "./response-items.js";

export { normaliseUsage } from "./usage.js";

const SHAPES = "Pass a string, or messages of OpenAI, Anthropic, Ollama or the AI SDK.";
/** What a message with no content may still carry. Any other key may be content that we would miss. */
const ENVELOPE_KEYS = new Set(["role", "type", "id", "name", "status", "metadata", "createdAt"]);

function isMessage(value: Json | undefined): boolean {
  return (
    isObject(value) && ((roleOf(value) !== undefined && hasContentKey(value)) || isKnownItem(value))
  );
}

function readItem(item: Json, where: string): Message[] {
  if (typeof item === "string") return [{ role: "user", parts: textParts("text", item) }];
  if (!isObject(item))
    throw invalidRun(`${where} is ${describeKind(item)}, not a message. ${SHAPES}`);
  const role = roleOf(item);
  if (role === undefined) {
    if (isItem(item)) return [itemMessage(item, item.type)];
    throw invalidRun(`${where} needs a role of system, user, assistant or tool. ${SHAPES}`);
  }
  if (!hasContentKey(item) && Object.keys(item).some((key) => !ENVELOPE_KEYS.has(key))) {
    throw invalidRun(`${where} has neither content nor parts. Put its text under content.`);
  }
  return chatMessages(item, role);
}

/** OpenAI Responses spreads one step over several items, which are joined again here. */
function readList(items: readonly Json[], field: string): Message[] {
  const messages: { role: Role; parts: Part[] }[] = [];
  let openStep: Part[] | undefined;
  items.forEach((item, index) => {
    const { role: ownRole, type } = fieldsOf(item);
    const isFragment = ownRole === undefined;
    for (const { role, parts } of readItem(item, `${field}[${index}]`)) {
      const joins = role === "assistant" && (isFragment || type === "message");
      const last = messages.at(-1);
      const step = isFragment && last?.role === "assistant" ? last.parts : openStep;
      if (joins && step) for (const part of parts) step.push(part);
      else messages.push({ role, parts: [...parts] });
      // A step stays open for its text only while it has none.
      const stillSilent = joins && isFragment && (step === undefined || step === openStep);
      openStep = stillSilent ? messages.at(-1)?.parts : undefined;
    }
  });
  return messages;
}

function refusePending(value: Json | undefined, field: string): void {
  if (value !== PENDING) return;
  throw invalidRun(`${field} is a promise or a stream. Await it, and pass what it gave.`);
}

/** A system prompt: text, content blocks, or system messages. */
export function normaliseSystem(value: Json | undefined): Message[] {
  const items = listOf(value);
  const messages = items.some(isMessage)
    ? readList(items, "system")
    : [{ parts: contentParts(value) }];
  return messages.flatMap(({ parts }) => (parts.length > 0 ? [{ role: "system", parts }] : []));
}

/** What was sent: a string, a message, a list of messages, or a request that holds one of them. */
export function normaliseMessages(value: Json | undefined): Message[] {
  refusePending(value, "messages");
  if (typeof value === "string" || isList(value) || isMessage(value)) {
    return readList(listOf(value), "messages");
  }
  const { messages, input, prompt, system, instructions } = fieldsOf(value);
  const sent = messages ?? input ?? prompt;
  if (typeof sent === "string" || isList(sent)) {
    return [...normaliseSystem(system ?? instructions), ...normaliseMessages(sent)];
  }
  const fix = isObject(value) ? " For structured input, pass its JSON text." : "";
  throw invalidRun(`messages is ${describeKind(value)}. ${SHAPES}${fix}`);
}

function areMessages(value: Json | undefined): value is readonly Json[] {
  return isList(value) && value.some(isMessage);
}

/** The messages inside a provider's whole response, or undefined if the object is not one. */
function unwrap(response: JsonObject): readonly Json[] | undefined {
  const { choices, output, message, responseMessages, messages, object } = response;
  if (isMessage(response)) return [response];
  if (object === "response" || areMessages(output)) return listOf(output);
  const choice = fieldsOf(listOf(choices)[0]).message;
  if (object === "chat.completion" || isMessage(choice)) {
    return isObject(choice) ? [{ content: null, ...choice, role: "assistant" }] : [];
  }
  if (isMessage(message)) return listOf(message);
  if (isList(responseMessages)) return responseMessages;
  const steps = fieldsOf(response.response).messages ?? messages;
  if (areMessages(steps)) return steps;
  // The AI SDK's generateObject, and Ollama's generate.
  if (object !== undefined && "finishReason" in response) return [answer(object)];
  const generated = response.response;
  if (typeof generated === "string" && "done" in response && "model" in response)
    return [answer(generated)];
  return undefined;
}

function answer(output: Json): JsonObject {
  return { role: "assistant", content: asText(output) };
}

/** Every step of what came back, or none for no output. Structured output becomes its JSON text. */
export function normaliseResponse(value: Json | undefined): Message[] {
  refusePending(value, "response");
  if (value === undefined || value === null) return [];
  if (isObject(value)) return readList(unwrap(value) ?? [answer(value)], "response");
  if (!isList(value)) return readList([answer(value)], "response");
  const isBlock = (item: Json): boolean =>
    isReplyBlock(item) && fieldsOf(item).type !== "reasoning";
  if (value.some(isBlock)) return chatMessages({ parts: value }, "assistant");
  return readList(value.length === 0 || areMessages(value) ? value : [answer(value)], "response");
}
