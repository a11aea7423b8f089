import type { Json, JsonObject } from "../../contracts/json.js";
import type { Message, Part } from "../../contracts/messages.js";
import { fieldsOf, firstText, isList, listOf } from "./fields.js";
import { otherPart, textParts, toolOutput } from "./parts.js";
import { toolCallPart, toolResultPart } from "./tool-parts.js";

// The items of OpenAI Responses and OpenAI Agents that are not messages, and so have no role.

const CALL = /_call$/;
const RESULT = /_call_(output|result)$|^tool_search_output$/;
const SERVER_ITEM =
  /^(compaction|item_reference|mcp_\w+|(\w+_search|code_interpreter|image_generation|hosted_tool)_call)$/;

/** Strict, because an agent's structured output may have a `type` such as "phone_call". */
export function isKnownItem(item: JsonObject): boolean {
  const { type, role } = item;
  if (typeof type !== "string" || role !== undefined) return false;
  if (type === "reasoning") return isList(item.summary ?? item.content);
  const hasCallId = (item.call_id ?? item.callId) !== undefined;
  return SERVER_ITEM.test(type) || (hasCallId && (CALL.test(type) || RESULT.test(type)));
}

/** An item of a type that is new is kept, unless it has text, which would then go unjudged. */
export function isItem(item: JsonObject): item is JsonObject & { type: string } {
  if (typeof item.type !== "string" || item.role !== undefined) return false;
  return isKnownItem(item) || (item.content ?? item.text ?? item.data) === undefined;
}

function callParts(item: JsonObject, type: string): Part[] {
  const { call_id, callId, id, action, operation, queries, code, error, status } = item;
  const name = firstText(item.name) ?? type.replace(CALL, "");
  const inline: Json | undefined = queries ? { queries } : code ? { code } : undefined;
  const written = item.arguments ?? item.input ?? action ?? item.actions ?? operation ?? inline;
  const call = toolCallPart(call_id ?? callId ?? id, name, written);
  // Only a call that the provider ran itself has no call id. It holds its own result.
  if (call_id || callId || !(status || error || item.output)) return [call];
  if (type === "image_generation_call" && item.result) {
    return [call, toolResultPart(id, name, { type: "media", modality: "image" })];
  }
  const output = error ?? item.output ?? item.outputs ?? item.results ?? { status: status ?? null };
  return [call, toolResultPart(id, name, output, Boolean(error) || status === "failed")];
}

function reasoningParts({ summary, content }: JsonObject): Part[] {
  return [...listOf(summary), ...listOf(content)].flatMap((block) =>
    textParts("reasoning", block, fieldsOf(block).text),
  );
}

export function itemMessage(item: JsonObject, type: string): Message {
  if (RESULT.test(type)) {
    const { call_id, callId, id, name, output, tools, status } = item;
    const result = toolOutput(output ?? tools);
    return {
      role: "tool",
      parts: [toolResultPart(call_id ?? callId ?? id, name, result, status === "failed")],
    };
  }
  if (CALL.test(type)) return { role: "assistant", parts: callParts(item, type) };
  if (type === "reasoning") return { role: "assistant", parts: reasoningParts(item) };
  // The caller sends an approval, but it is no turn of the user's.
  return {
    role: type === "mcp_approval_response" ? "tool" : "assistant",
    parts: [otherPart(item)],
  };
}
