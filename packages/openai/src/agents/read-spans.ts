import { isDeepStrictEqual } from "node:util";
import type { FunctionSpanData } from "@openai/agents";
import {
  type CallInput,
  type CallOutput,
  type Message,
  type ToolCallPart,
  type ToolResultPart,
  toEvaluationInputs,
  type Usage,
} from "@spotcheck/core";
import { type AnySpan, type ModelStep, modelStep } from "./model-step.js";

/** One of the SDK's own items, or a message of Chat Completions. */
interface InputItem {
  role?: string;
  output?: { text?: string };
  content?: unknown;
}

/** What the first agent was sent, with the tools of every agent that took part. */
export function runInput(spans: readonly AnySpan[]): CallInput {
  const steps = spans.flatMap((span) => modelStep(span) ?? []);
  const tools = new Map(steps.flatMap((step) => step.tools ?? []).map((t) => [t.name ?? t, t]));
  const { input, system } = steps[0] ?? {};
  // A resumed run begins with the tools that were approved. Only their spans say which failed.
  const failures = spans
    .slice(0, Math.max(0, spans.findIndex(modelStep)))
    .flatMap(({ spanData: data, error }) => (error && data.type === "function" ? data.output : []));
  const messages = Array.isArray(input) ? input.map((item) => flagged(item, failures)) : input;
  return { messages, system, tools: tools.size > 0 ? [...tools.values()] : undefined };
}

function flagged(item: InputItem, failures: readonly unknown[]): object {
  const { role, output, content } = item;
  if (role === "tool" && failures.includes(content)) return { ...item, is_error: true };
  return output?.text && failures.includes(output.text) ? { ...item, status: "failed" } : item;
}

/**
 * Joins the model and tool spans of one run, in the order in which they ended. The span of a tool
 * whose sub-agent stopped for approval ends too, though it has no result yet: those are `paused`.
 */
export function runOutput(
  spans: readonly AnySpan[],
  paused: ReadonlySet<AnySpan>,
): CallOutput & { callIds: ReadonlyMap<AnySpan, string | undefined> } {
  const callIds = new Map<AnySpan, string | undefined>();
  const response: Message[] = [];
  let waiting: ToolCallPart[] = [];
  let awaitsApproval = false;

  function answer(call: ToolCallPart | undefined, result: ToolResultPart): void {
    if (!call) return;
    waiting = waiting.filter((other) => other !== call);
    const part = { ...result, name: call.name, ...(call.id && { id: call.id }) };
    response.push({ role: "tool", parts: [part] });
  }

  for (const span of spans) {
    const step = modelStep(span);
    if (step) {
      // A hand-off has no tool span. Its result shows only in the next request.
      for (const result of waiting.length > 0 ? trailingResults(step.input) : []) {
        answer(
          waiting.find(({ id }) => id === result.id),
          result,
        );
      }
      const said = step.output ? normalise(step.output) : [];
      for (const message of said) response.push(message);
      waiting = unanswered(said);
      awaitsApproval = step.awaitsApproval ?? false;
    } else if (span.spanData.type === "function") {
      const { output } = span.spanData;
      const result = {
        response: output || span.error?.message || "",
        isError: span.error !== null,
      };
      const call = callOf(span.spanData, waiting);
      callIds.set(span, call?.id);
      const isPaused = paused.has(span) && !output && !span.error;
      if (!isPaused) answer(call, { type: "tool_call_response", ...result });
    }
  }

  // An agent that is set to stop at a tool gives that tool's output as its answer.
  const last = spans.at(-1);
  const continues = waiting.length > 0 || awaitsApproval;
  if (last?.spanData.type === "function" && !last.error && !continues) {
    response.push({ role: "assistant", parts: [{ type: "text", content: last.spanData.output }] });
  }
  return { response, continues, callIds };
}

function normalise(response: unknown): readonly Message[] {
  return toEvaluationInputs({ messages: "-", response }).modelResponse.messages;
}

function resultsIn(messages: readonly Message[]): ToolResultPart[] {
  return messages
    .flatMap(({ parts }) => parts)
    .filter((part) => part.type === "tool_call_response");
}

function unanswered(said: readonly Message[]): ToolCallPart[] {
  const answered = new Set(resultsIn(said).map(({ id }) => id));
  const calls = said.flatMap(({ parts }) => parts).filter((part) => part.type === "tool_call");
  return calls.filter(({ id }) => !answered.has(id));
}

function trailingResults(input: unknown): ToolResultPart[] {
  if (!Array.isArray(input)) return [];
  const start = input.findLastIndex(
    ({ role, type }) => role !== "tool" && !/_(?:result|output)$/.test(type),
  );
  return resultsIn(normalise(input.slice(start + 1)));
}

/** A tool's span has no call id, and parallel calls may end in any order. */
function callOf(
  { name, input }: FunctionSpanData,
  waiting: readonly ToolCallPart[],
): ToolCallPart | undefined {
  const named = waiting.filter((call) => call.name === name);
  if (named.length < 2) return named[0];
  const [own] = unanswered(
    normalise([{ type: "function_call", call_id: "-", name, arguments: input }]),
  );
  return named.find((call) => isDeepStrictEqual(call.arguments, own?.arguments));
}

export function totalUsage(
  steps: readonly ModelStep[],
  others: readonly Usage[],
): Usage | undefined {
  const total = { inputTokens: 0, outputTokens: 0 };
  for (const { usage } of steps) {
    total.inputTokens += usage?.input_tokens ?? 0;
    total.outputTokens += usage?.output_tokens ?? 0;
  }
  for (const { inputTokens, outputTokens } of others) {
    total.inputTokens += inputTokens;
    total.outputTokens += outputTokens;
  }
  return total.inputTokens > 0 ? total : undefined;
}
