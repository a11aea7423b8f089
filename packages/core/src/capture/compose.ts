import { isRecord, type Json, type JsonObject } from "../contracts/json.js";
import type { Message } from "../contracts/messages.js";
import type { RunStatus, Usage } from "../contracts/run.js";
import { normaliseMessages, normaliseResponse, normaliseUsage } from "../intake/run/normalise.js";
import { textOf } from "../intake/run/text.js";
import { turnStart } from "../intake/run/turn.js";
import { addUsage } from "../judging/spending/cost.js";

/** One model call, copied. After the first, `sent` has only what followed the previous answer. */
export interface Step {
  sent: JsonObject;
  received?: JsonObject;
  /** Its place among the calls by their end. A call inside a tool ends before the one around it. */
  endOrder?: number;
}

/** What a wrapped function was given and gave back, copied. */
export interface Boundary {
  readonly input: Json | undefined;
  output?: Json | undefined;
}

export function statusOf(step: Step | undefined): RunStatus {
  return (step?.received?.status as RunStatus | undefined) ?? "completed";
}

/** The end of a request, after the last thing that the model wrote. Reads no content. */
export function sinceLastAnswer(messages: unknown): unknown[] {
  if (!Array.isArray(messages)) return [];
  const isAnswer = (item: unknown): boolean =>
    isRecord(item) && (item.role === "assistant" || String(item.type).endsWith("_call"));
  return messages.slice(messages.findLastIndex(isAnswer) + 1);
}

export function byEnd(steps: readonly Step[]): Step[] {
  return steps.toSorted((a, b) => (a.endOrder ?? 0) - (b.endOrder ?? 0));
}

function outputOf(steps: readonly Step[]): Message[] {
  const ended = byEnd(steps);
  // A call that failed and was made again says nothing about the run.
  const kept = ended.filter(
    (step, index) => statusOf(step) !== "failed" || index === steps.length - 1,
  );
  return kept.flatMap((step) => [
    ...(step === steps[0] ? [] : normaliseMessages(step.sent.messages ?? [])).filter(
      ({ role }) => role === "tool",
    ),
    ...normaliseResponse(step.received?.response),
  ]);
}

function usageOf(steps: readonly Step[]): Usage | undefined {
  return steps
    .flatMap(({ received }) => normaliseUsage(received?.usage ?? received?.response) ?? [])
    .reduce<Usage | undefined>(addUsage, undefined);
}

function lastText(messages: readonly Message[]): string | undefined {
  return messages
    .filter(({ role }) => role === "assistant")
    .map(textOf)
    .findLast(Boolean);
}

/** An argument that is not messages, such as `{ question }`, is shown as its JSON. */
function readArgument(input: Json): Message[] {
  try {
    return normaliseMessages(input);
  } catch {
    return normaliseMessages(JSON.stringify(input));
  }
}

/** The content of the one run that some model calls, and the function around them, amount to. */
export function compose(steps: readonly Step[], boundary: Boundary | undefined): JsonObject {
  const { messages: request = [], ...setting } = steps[0]?.sent ?? {};
  const { traceId, spanId } = steps[0]?.received ?? {};
  const sent = normaliseMessages(request);
  let messages: Message[];
  let response = outputOf(steps);

  if (boundary?.input == null) {
    // The final call of a tool loop holds the earlier steps of the turn among its messages.
    const turn = turnStart(sent);
    messages = sent.slice(0, turn);
    response = [...sent.slice(turn), ...response];
  } else {
    messages = readArgument(boundary.input);
    const isSystem = ({ role }: Message): boolean => role === "system";
    if (!messages.some(isSystem)) messages = [...sent.filter(isSystem), ...messages];
  }

  const returned = normaliseResponse(boundary?.output);
  if (response.length === 0) response = returned;
  else if (lastText(returned) !== undefined && lastText(returned) !== lastText(response)) {
    response.push({
      role: "assistant",
      parts: [{ type: "text", content: lastText(returned) ?? "" }],
    });
  }

  const tools = steps.find((step) => step.sent.tools)?.sent.tools;
  const usage = usageOf(steps) ?? normaliseUsage(boundary?.output);
  return { ...setting, tools, traceId, spanId, usage, messages, response } as unknown as JsonObject;
}
