import { type Message, type Run, textOf } from "@spotcheck/core";
import { sideCalls } from "@spotcheck/core/adapter";
import { hasInput, hasMessages, hasOutput, readInput, readOutput } from "./content.js";
import { readContext, readTools, readUsage } from "./details.js";
import type { RunSpans } from "./group.js";
import { type Span, textAttribute } from "./span.js";
import { openCalls, pairToolSpans, toolResults, unaskedMessages } from "./tool-results.js";
import { Unreadable } from "./unreadable.js";

export interface Content extends Pick<Run, "tools" | "context" | "usage" | "agentModel"> {
  messages: readonly Message[];
  response: readonly Message[];
}

interface Step {
  input: readonly Message[];
  output: readonly Message[];
}

/** An agent whose model calls hold no content may hold its own, and is then one step. */
function stepSpans({ steps, agents }: RunSpans): Span[] {
  return steps.length > 0
    ? steps
    : agents.filter(({ attributes }) => hasInput(attributes)).slice(0, 1);
}

/** Parses nothing. A reply that was not recorded must not be judged as an empty one. */
export function hasContent(run: RunSpans): boolean {
  const last = stepSpans(run).at(-1);
  return (
    last !== undefined &&
    (hasOutput(last.attributes) || (run.root.error ?? last.error) !== undefined)
  );
}

/** Whether a model call outside any agent span asked for tools, so that another call will follow. */
export function continues(run: RunSpans): boolean {
  const last = run.kind === "model" ? run.steps.at(-1) : undefined;
  return last !== undefined && openCalls(readOutput(last.attributes)).length > 0;
}

const MODEL_KEYS = [
  "gen_ai.response.model",
  "ai.response.model",
  "llm.model_name",
  "gen_ai.request.model",
  "ai.model.id",
];

function modelOf(spans: readonly Span[]): string | undefined {
  return spans.map(({ attributes }) => textAttribute(attributes, ...MODEL_KEYS)).findLast(Boolean);
}

/** A span's status may have no message, where the step that failed under it has one. */
function errorOf({ root, steps }: RunSpans): string | undefined {
  if (root.error === undefined) return undefined;
  return root.error || steps.at(-1)?.error || textAttribute(root.attributes, "error.type");
}

export function outcome(
  run: RunSpans,
): Pick<Run, "status" | "error" | "durationMs" | "traceId" | "spanId"> {
  const { root } = run;
  return {
    error: errorOf(run),
    status: root.error === undefined ? "completed" : "failed",
    durationMs:
      root.startMs > 0 && root.endMs >= root.startMs ? root.endMs - root.startMs : undefined,
    traceId: root.traceId,
    spanId: root.spanId,
  };
}

/** Whether the user spoke again after the answer of the step before. */
function opensTurn({ input }: Step, before: Step | undefined): boolean {
  const answer = before?.output.at(-1);
  const [said, asked] = input.slice(-2);
  return (
    asked?.role === "user" &&
    said?.role === "assistant" &&
    answer !== undefined &&
    textOf(said) === textOf(answer)
  );
}

/** The agent's own input, where it has one: its first model call may be a router's. */
function firstInput({ root, kind }: RunSpans, { input }: Step): readonly Message[] {
  if (kind === "model" || !hasMessages(root.attributes)) return input;
  const own = readInput(root.attributes);
  return own[0]?.role === "system"
    ? own
    : [...input.filter(({ role }) => role === "system"), ...own];
}

/** What the agent's own span says that it answered, which marks its main conversation. */
function ownAnswer({ root }: RunSpans): string | undefined {
  try {
    return readOutput(root.attributes)
      .filter(({ role }) => role === "assistant")
      .map((message) => textOf(message).trim())
      .findLast(Boolean);
  } catch {
    // It may be any state of the program's, and the model calls say enough without it.
    return undefined;
  }
}

/** Reads a run's messages from its spans. Of a span that covers several turns, the last turn. */
export function readContent(run: RunSpans): Content {
  if (!hasContent(run)) throw new Unreadable("no-content");
  const all = stepSpans(run).map((span, position) => ({
    span,
    position,
    input: readInput(span.attributes),
    output: readOutput(span.attributes),
    failed: span.error !== undefined,
  }));
  const aside = all.length > 1 ? sideCalls(all, ownAnswer(run)) : undefined;
  // A tool's result may be only in its span, where the calls alone do not show that it ran.
  const usedTools = ({ output }: Step): boolean =>
    run.tools.length > 0 && openCalls(output).length > 0;
  const steps = all.filter((step) => !aside?.has(step.position) || usedTools(step));
  const spans = steps.map(({ span }) => span);
  const { spanOf, unasked } = pairToolSpans(
    steps.flatMap(({ output }) => output),
    run.tools,
  );
  let placed = 0;
  function unaskedUntil(ms: number): Message[] {
    const first = placed;
    while (placed < unasked.length && (unasked[placed] as Span).startMs <= ms) placed++;
    return unasked.slice(first, placed).flatMap(unaskedMessages);
  }
  let messages: readonly Message[] = [];
  let response: Message[] = [];
  let firstStep = 0;
  steps.forEach((step, index) => {
    if (index === 0) messages = firstInput(run, step);
    else if (opensTurn(step, steps[index - 1]))
      [messages, response, firstStep] = [step.input, [], step.position];
    response.push(
      // An agent that is its own step gives its output after all of its tools.
      ...unaskedUntil(run.steps.length > 0 ? step.span.startMs : Number.POSITIVE_INFINITY),
      ...step.output,
      ...toolResults(step.output, steps[index + 1]?.input ?? [], spanOf),
    );
  });
  return {
    messages,
    response: response.concat(unaskedUntil(Number.POSITIVE_INFINITY)),
    tools: [...spans, run.root].map(({ attributes }) => readTools(attributes)).find(Boolean),
    context: readContext(run.retrievals),
    // Side calls count too: the run paid for them.
    usage: readUsage(stepSpans(run).slice(firstStep)) ?? readUsage([run.root]),
    agentModel: modelOf([run.root, ...spans]),
  };
}
