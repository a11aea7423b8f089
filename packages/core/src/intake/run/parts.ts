import type { Json, JsonObject } from "../../contracts/json.js";
import type { Part } from "../../contracts/messages.js";
import { asText, fieldsOf, firstText, isList, isObject, listOf } from "./fields.js";
import { isMediaType, mediaPart } from "./media.js";
import { toolCallPart, toolResultPart } from "./tool-parts.js";

type Reader = (part: JsonObject) => Part[];

const TEXT_TYPES = new Set<Json | undefined>(["text", "input_text", "output_text"]);
/** With any other key, an object is a tool's own data, and all of it matters. */
const TEXT_KEYS = /^(type|text|citations|annotations|cache_control|_meta|provider(Options|Data))$/;

export function textParts(type: "text" | "reasoning", ...candidates: (Json | undefined)[]): Part[] {
  const content = firstText(...candidates);
  return content === undefined ? [] : [{ type, content }];
}

function isTextBlock(block: Json): block is JsonObject & { text: string } {
  if (!isObject(block) || !TEXT_TYPES.has(block.type)) return false;
  return typeof block.text === "string" && Object.keys(block).every((key) => TEXT_KEYS.test(key));
}

/** A tool's output. Text blocks become plain text, so that a result reads alike from any provider. */
export function toolOutput(output: Json | undefined): Json | undefined {
  const blocks = listOf(output);
  if (blocks.length > 0 && blocks.every(isTextBlock))
    return blocks.map(({ text }) => text).join("\n");
  if (!isList(output) || !output.some(isInlineMedia)) return output;
  return output.map((block) => {
    if (isTextBlock(block)) return block.text;
    return isInlineMedia(block) ? { ...mediaPart(block, String(block.type)) } : block;
  });
}

/** A tool's own data may well have `type: "file"`, so the block must also carry content. */
function isInlineMedia(block: Json): block is JsonObject {
  const { type, source, data, image_url, file_data } = fieldsOf(block);
  const hasContent = isObject(source) || (data ?? image_url ?? file_data) !== undefined;
  return typeof type === "string" && isMediaType(type) && hasContent;
}

function anthropicResult(part: JsonObject): Part[] {
  const failed =
    part.is_error === true || firstText(fieldsOf(part.content).type)?.endsWith("_error");
  return [toolResultPart(part.tool_use_id, undefined, toolOutput(part.content), failed)];
}

function aiSdkResult({ toolCallId, toolName, output, result, isError }: JsonObject): Part[] {
  const { type, value } = fieldsOf(output);
  const failed = type === "error-text" || type === "error-json" || isError === true;
  const wrapped = value !== undefined && (failed || type === "text" || type === "json");
  const response = wrapped ? value : type === "content" ? toolOutput(value) : (output ?? result);
  return [toolResultPart(toolCallId, toolName, response, failed)];
}

function uiTool(part: JsonObject, name: Json | undefined): Part[] {
  const { toolCallId: id, state } = part;
  const call = toolCallPart(id, name, part.input ?? part.rawInput);
  if (state === "output-available") return [call, toolResultPart(id, name, part.output)];
  if (state === "output-error") return [call, toolResultPart(id, name, part.errorText, true)];
  if (state === "output-denied")
    return [call, toolResultPart(id, name, { type: "execution-denied" })];
  return [call];
}

function document(part: JsonObject): Part[] {
  const source = fieldsOf(part.source);
  if (source.type === "text") return textParts("text", source.data);
  return source.type === "content" ? contentParts(source.content) : [mediaPart(part, "document")];
}

function text(part: JsonObject): Part[] {
  const content = part.text ?? part.content ?? part.refusal;
  if (typeof content === "string") return textParts("text", content);
  return content === undefined || content === null ? [] : [otherPart(part)];
}

const reasoning: Reader = (part) => textParts("reasoning", part.content, part.text, part.thinking);
const anthropicCall: Reader = (part) => [toolCallPart(part.id, part.name, part.input)];

const READERS = new Map<string, Reader>(
  Object.entries({
    text,
    input_text: text,
    output_text: text,
    refusal: text,
    reasoning,
    thinking: reasoning,
    redacted_thinking: () => [],
    document,
    tool_use: anthropicCall,
    tool_result: anthropicResult,
    "tool-call": (part) => [toolCallPart(part.toolCallId, part.toolName, part.input ?? part.args)],
    "tool-result": aiSdkResult,
    "tool-error": (part) => [toolResultPart(part.toolCallId, part.toolName, part.error, true)],
    "dynamic-tool": (part) => uiTool(part, part.toolName),
    "step-start": () => [],
    // Our own parts, which are also those of OpenTelemetry.
    tool_call: (part) => [toolCallPart(part.id, part.name, part.arguments)],
    tool_call_response: (part) => [
      toolResultPart(part.id, part.name, part.response ?? part.result, part.isError === true),
    ],
    other: (part) =>
      typeof part.kind === "string" && part.data !== undefined
        ? [{ type: "other", kind: part.kind, data: part.data }]
        : [otherPart(part)],
  } satisfies Record<string, Reader>),
);

export function isUiTool({ type, state }: JsonObject): boolean {
  return typeof type === "string" && /^(tool-|dynamic-tool$)/.test(type) && state !== undefined;
}

function readerFor(part: JsonObject): Reader | undefined {
  const { type } = part;
  if (typeof type !== "string") return typeof part.text === "string" ? text : undefined;
  if (READERS.has(type)) return READERS.get(type);
  if (isMediaType(type)) return () => [mediaPart(part, type)];
  // Anthropic names a block after each tool that it runs itself.
  if (type.endsWith("_tool_use")) return anthropicCall;
  if (type.endsWith("_tool_result")) return anthropicResult;
  return isUiTool(part) ? () => uiTool(part, type.slice("tool-".length)) : undefined;
}

export function otherPart(part: JsonObject): Part {
  return { type: "other", kind: firstText(part.type) ?? "unknown", data: part };
}

/** Whether the value is a block of a model's reply, rather than data that has a `type`. */
export function isReplyBlock(value: Json): boolean {
  if (!isObject(value) || typeof value.type !== "string" || isMediaType(value.type)) return false;
  if (TEXT_TYPES.has(value.type)) return typeof (value.text ?? value.content) === "string";
  return value.type !== "other" && readerFor(value) !== undefined;
}

/** The parts of a message's content: text, one block, or a list of blocks. */
export function contentParts(content: Json | undefined): Part[] {
  if (isObject(content) && !readerFor(content)) return textParts("text", asText(content));
  return listOf(content).flatMap((block) => {
    if (isObject(block)) return (readerFor(block) ?? ((part) => [otherPart(part)]))(block);
    return block === null ? [] : textParts("text", asText(block));
  });
}
