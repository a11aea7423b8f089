import type { Message, ToolCallPart, ToolResultPart } from "@spotcheck/core";
import { eventValue, INPUT_EVENTS, OUTPUT_EVENTS } from "./events.js";
import { parsed } from "./shapes.js";
import { attribute, failureOf, type Span, textAttribute } from "./span.js";

const ID_KEYS = ["gen_ai.tool.call.id", "ai.toolCall.id", "tool.id", "tool_call.id"];
const NAME_KEYS = ["gen_ai.tool.name", "ai.toolCall.name", "tool.name", "traceloop.entity.name"];
const RESULT_KEYS = [
  "gen_ai.tool.call.result",
  "ai.toolCall.result",
  "output.value",
  "traceloop.entity.output",
  "gcp.vertex.agent.tool_response",
  "tool_response",
];
const ARGUMENT_KEYS = [
  "gen_ai.tool.call.arguments",
  "ai.toolCall.args",
  "input.value",
  "traceloop.entity.input",
  "gcp.vertex.agent.tool_call_args",
  "tool_arguments",
];
/** Google's ADK sums up parallel calls in one more span. */
const SUMMARY = "(merged tools)";

export function toolName({ attributes, name }: Span): string {
  return (
    textAttribute(attributes, ...NAME_KEYS) ?? String(name ?? "").replace(/^execute_tool /, "")
  );
}

function resultOf(span: Span): unknown {
  const { attributes } = span;
  return (
    parsed(attribute(attributes, ...RESULT_KEYS)) ??
    eventValue(attributes, OUTPUT_EVENTS) ??
    failureOf(span)
  );
}

export function callIdOf(span: Span): string {
  return textAttribute(span.attributes, ...ID_KEYS) ?? span.spanId;
}

/** Gives each call its span: by its id or, failing that, by its name. The other spans are `unasked`. */
export function pairToolSpans(
  said: readonly Message[],
  spans: readonly Span[],
): { spanOf: ReadonlyMap<ToolCallPart, Span>; unasked: Span[] } {
  const calls = said.flatMap(({ parts }) => parts).filter((part) => part.type === "tool_call");
  const spanOf = new Map<ToolCallPart, Span>();
  const left = new Set(spans);
  for (const field of ["id", "name"] as const) {
    const waiting = new Map<string | undefined, Span[]>();
    for (const span of [...left].reverse()) {
      const key = field === "id" ? textAttribute(span.attributes, ...ID_KEYS) : toolName(span);
      const alike = waiting.get(key) ?? [];
      alike.push(span);
      if (key) waiting.set(key, alike);
    }
    for (const call of calls) {
      const span = spanOf.has(call) ? undefined : waiting.get(call[field])?.pop();
      if (span && left.delete(span)) spanOf.set(call, span);
    }
  }
  return { spanOf, unasked: [...left] };
}

/** The call and the result of a tool that no recorded reply asked for. */
export function unaskedMessages(span: Span): Message[] {
  const name = toolName(span);
  const given =
    parsed(attribute(span.attributes, ...ARGUMENT_KEYS)) ??
    eventValue(span.attributes, INPUT_EVENTS);
  const response = resultOf(span);
  // A span that says nothing of a tool, such as one that marks a hand-off.
  const isMarker = (attribute(span.attributes, ...NAME_KEYS) ?? given ?? response) === undefined;
  if (isMarker || name === SUMMARY) return [];
  const id = callIdOf(span);
  const call = { type: "tool_call", id, name, arguments: given ?? {} };
  const result = {
    type: "tool_call_response",
    id,
    name,
    response,
    isError: failureOf(span) !== undefined,
  };
  const asked = { role: "assistant", parts: [call] };
  return (
    response === undefined ? [asked] : [asked, { role: "tool", parts: [result] }]
  ) as Message[];
}

/** A prompt's results, with those marked whose tools' spans failed. */
export function withFailures(
  messages: readonly Message[],
  failed: ReadonlySet<string | undefined>,
): Message[] {
  return messages.map((message) => ({
    ...message,
    parts: message.parts.map((part) =>
      part.type === "tool_call_response" && failed.has(part.id) ? { ...part, isError: true } : part,
    ),
  }));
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
  spanOf: ReadonlyMap<ToolCallPart, Span>,
): Message[] {
  const seen = nextInput
    .slice(nextInput.findLastIndex(({ role }) => role === "assistant") + 1)
    .flatMap((message) => message.parts)
    .filter((part) => part.type === "tool_call_response");
  const byId = new Map(seen.map((result) => [result.id, result]));
  const parts = openCalls(output).flatMap((call, position): ToolResultPart[] => {
    const span = spanOf.get(call);
    const inPlace = seen[position]?.id === call.id || seen[position]?.id === undefined;
    const result = (inPlace ? seen[position] : undefined) ?? byId.get(call.id);
    const response = result ? result.response : span && resultOf(span);
    if (response === undefined) return [];
    const isError = result?.isError === true || (span && failureOf(span)) !== undefined;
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
