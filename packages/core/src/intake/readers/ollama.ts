import type { Json, JsonObject } from "../../contracts/json.js";
import { Draft } from "../parts/draft.js";
import { fieldsOf, isObject, listOf } from "../parts/fields.js";
import type { Reader } from "../parts/reader.js";

function isReply(value: Json): value is JsonObject {
  const { done, model, message, response } = fieldsOf(value);
  const hasContent = isObject(message) || typeof response === "string";
  return typeof done === "boolean" && model !== undefined && hasContent;
}

/** `chat` gives a message, and `generate` its fields. */
function messageOf({ message, response = null, thinking = null }: JsonObject): JsonObject {
  return { role: "assistant", ...(isObject(message) ? message : { content: response, thinking }) };
}

export const ollama: Reader = {
  name: "Ollama",

  response: (reply, at) =>
    isReply(reply) ? at.in("message").messages(messageOf(reply)) : undefined,

  stream(chunks) {
    if (!chunks.some(isReply)) return undefined;
    const draft = new Draft();
    for (const chunk of chunks.filter(isReply)) {
      const { content, thinking, tool_calls } = messageOf(chunk);
      draft.text("reasoning", thinking);
      draft.text("text", content);
      for (const call of listOf(tool_calls).map(fieldsOf)) {
        draft.block({ id: call.id ?? null, ...fieldsOf(call.function), type: "tool_call" });
      }
      if (!chunk.done) continue;
      draft.usage = { ...chunk, message: null };
      draft.endStep();
    }
    return draft.response();
  },
};
