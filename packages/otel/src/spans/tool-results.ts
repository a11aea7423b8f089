import type { Message, ToolCallPart, ToolResultPart } from "@spotcheck/core";
import { parsed } from "./shapes.js";
import { attribute, type Span, textAttribute } from "./span.js";

const ID_KEYS = ["gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id"];
const NAME_KEYS = ["gen_ai.tool.name", "ai.toolCall.name", "tool.name", "traceloop.entity.name"];
const RESULT_KEYS = [
  "gen_ai.tool.call.result",
  "ai.toolCall.result",
  "output.value",
  "traceloop.entity.output",
  "gcp.vertex.agent.tool_response",
];

/** Hands out the span of each call once: by its id or, for a span that has none, by its name. */
export function toolSpanFinder(spans: readonly Span[]): (call: ToolCallPart) => Span | undefined {
  const waiting = new Map<string, Span[]>();
  for (const span of spans.toReversed()) {
    const id = textAttribute(span.attributes, ...ID_KEYS);
    const key = id ? `id ${id}` : `name ${textAttribute(span.attributes, ...NAME_KEYS)}`;
    const alike = waiting.get(key) ?? [];
    alike.push(span);
    waiting.set(key, alike);
  }
  return ({ id, name }) => waiting.get(`id ${id}`)?.pop() ?? waiting.get(`name ${name}`)?.pop();
}

/** The calls among these messages that have no result there. */
export function openCalls(messages: readonly Message[]): ToolCallPart[] {
  const parts = messages.flatMap((message) => message.parts);
  const answered = new Set(
    parts.flatMap((part) => (part.type === "tool_call_response" ? [part.id] : [])),
  );
  return parts.filter((part) => part.type === "tool_call").filter(({ id }) => !answered.has(id));
}

/**
 * The results of a step's calls. The next step's input has them as the model saw them. Tool spans
 * know which failed, and are all there is after the last step.
 */
export function toolResults(
  output: readonly Message[],
  nextInput: readonly Message[],
  spanOf: (call: ToolCallPart) => Span | undefined,
): Message[] {
  const seen = nextInput
    .slice(nextInput.findLastIndex(({ role }) => role === "assistant") + 1)
    .flatMap((message) => message.parts)
    .filter((part) => part.type === "tool_call_response");
  const byId = new Map(seen.map((result) => [result.id, result]));
  const parts = openCalls(output).flatMap((call, position): ToolResultPart[] => {
    const span = spanOf(call);
    const inPlace = seen[position]?.id === call.id || seen[position]?.id === undefined;
    const result = (inPlace ? seen[position] : undefined) ?? byId.get(call.id);
    const response = result
      ? result.response
      : span && (parsed(attribute(span.attributes, ...RESULT_KEYS)) ?? span.error);
    if (response === undefined) return [];
    const isError = result?.isError === true || span?.error !== undefined;
    return [
      {
        type: "tool_call_response",
        id: call.id,
        name: call.name,
        response: response as ToolResultPart["response"],
        isError,
      },
    ];
  });
  return parts.length > 0 ? [{ role: "tool", parts }] : [];
}
