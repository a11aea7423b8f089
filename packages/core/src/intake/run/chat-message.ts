import type { Json, JsonObject } from "../../contracts/json.js";
import type { Message, Part, Role } from "../../contracts/messages.js";
import { fieldsOf, firstText, isList, listOf } from "./fields.js";
import { mediaPart } from "./media.js";
import { contentParts, isUiTool, textParts, toolOutput } from "./parts.js";
import { toolCallPart, toolResultPart } from "./tool-parts.js";

const ROLES = new Map<string | undefined, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

// biome-ignore format: a list of names reads best in rows
const CONTENT_KEYS = [
  "content", "parts", "tool_calls", "function_call", "refusal", "audio", "images", "thinking",
  "reasoning", "reasoning_content", "tool_call_id",
];

export function roleOf(message: JsonObject): Role | undefined {
  return ROLES.get(firstText(message.role)?.trim().toLowerCase());
}

export function hasContentKey(message: JsonObject): boolean {
  return CONTENT_KEYS.some((key) => message[key] !== undefined);
}

const isResult = (part: Part): boolean => part.type === "tool_call_response";

function chatCall(value: Json): Part {
  const call = fieldsOf(value);
  const { name, arguments: written, input } = fieldsOf(call.function ?? call.custom ?? call);
  return toolCallPart(call.id, name, written ?? input ?? call.args);
}

/** Groq reports the tools that it ran itself beside the answer. */
function executedTool(value: Json): Part[] {
  const { name, type, arguments: written, output } = fieldsOf(value);
  return [
    toolCallPart(undefined, name ?? type, written),
    toolResultPart(undefined, name ?? type, output),
  ];
}

function chatParts(message: JsonObject): Part[] {
  return [
    ...textParts("reasoning", message.reasoning_content, message.reasoning, message.thinking),
    ...listOf(message.executed_tools).flatMap(executedTool),
    ...contentParts(message.parts ?? message.content),
    ...textParts("text", message.refusal, fieldsOf(message.audio).transcript),
    ...listOf(message.audio).map(() => mediaPart({}, "audio")),
    ...listOf(message.images).map((image) => mediaPart({ image }, "image")),
    ...listOf(message.tool_calls).map(chatCall),
    ...listOf(message.function_call).map(chatCall),
  ];
}

function toolParts(message: JsonObject): Part[] {
  const { content, tool_call_id: id } = message;
  if (message.parts !== undefined) return contentParts(message.parts);
  if (isList(content) && id === undefined) {
    const parts = contentParts(content);
    const isApproval = (part: Part): boolean =>
      part.type === "other" && part.kind.startsWith("tool-");
    if (parts.some(isResult) || parts.every(isApproval)) return parts;
  }
  const failed =
    message.is_error === true || message.isError === true || message.status === "error";
  return [toolResultPart(id, message.name ?? message.tool_name, toolOutput(content), failed)];
}

/** A UI message holds a whole turn, in which each tool part is both the call and its result. */
function uiSteps(blocks: readonly Json[]): Message[] {
  const steps: { said: Part[]; results: Part[] }[] = [];
  for (const block of blocks) {
    const fields = fieldsOf(block);
    let step = steps.at(-1);
    if (!step || fields.type === "step-start" || (step.results.length > 0 && !isUiTool(fields))) {
      step = { said: [], results: [] };
      steps.push(step);
    }
    for (const part of contentParts([block]))
      (isResult(part) ? step.results : step.said).push(part);
  }
  const messages = steps.flatMap(({ said, results }): Message[] => [
    { role: "assistant", parts: said },
    { role: "tool", parts: results },
  ]);
  const spoken = messages.filter(({ parts }) => parts.length > 0);
  return spoken.length > 0 ? spoken : [{ role: "assistant", parts: [] }];
}

/** One message that has a role. It gives several where it mixes what different sides said. */
export function chatMessages(message: JsonObject, role: Role): Message[] {
  if (role === "tool") return [{ role, parts: toolParts(message) }];
  const blocks = listOf(message.parts).map(fieldsOf);
  if (
    role === "assistant" &&
    blocks.some((block) => block.type === "step-start" || isUiTool(block))
  ) {
    return uiSteps(listOf(message.parts));
  }
  const parts = chatParts(message);
  if (role !== "user" || !parts.some(isResult)) return [{ role, parts }];
  // Anthropic sends tool results in the user's name.
  const said = parts.filter((part) => !isResult(part));
  const results: Message = { role: "tool", parts: parts.filter(isResult) };
  return said.length > 0 ? [results, { role, parts: said }] : [results];
}
