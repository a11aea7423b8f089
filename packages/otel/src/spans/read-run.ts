import { type Message, type Run, textOf } from "@spotcheck/core";
import { hasInput, hasMessages, hasOutput, readInput, readOutput } from "./content.js";
import { readContext, readTools, readUsage } from "./details.js";
import type { RunSpans } from "./group.js";
import { attribute, type Span } from "./span.js";
import { openCalls, pairToolSpans, toolResults, unaskedMessages } from "./tool-results.js";
import { Unreadable } from "./unreadable.js";

export interface Content extends Pick<Run, "tools" | "context" | "usage"> {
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

export function outcome({
  root,
  steps,
}: RunSpans): Pick<Run, "status" | "error" | "agentModel" | "durationMs" | "traceId" | "spanId"> {
  const agentModel = [root, ...steps]
    .map(({ attributes }) => attribute(attributes, ...MODEL_KEYS))
    .findLast((name) => typeof name === "string");
  return {
    ...(agentModel && { agentModel }),
    ...(root.error && { error: root.error }),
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

/** Reads a run's messages from its spans. Of a span that covers several turns, the last turn. */
export function readContent(run: RunSpans): Content {
  if (!hasContent(run)) throw new Unreadable("no-content");
  const spans = stepSpans(run);
  const steps = spans.map(({ attributes }) => ({
    input: readInput(attributes),
    output: readOutput(attributes),
  }));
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
      [messages, response, firstStep] = [step.input, [], index];
    response.push(
      // An agent that is its own step gives its output after all of its tools.
      ...unaskedUntil(run.steps[index]?.startMs ?? Number.POSITIVE_INFINITY),
      ...step.output,
      ...toolResults(step.output, steps[index + 1]?.input ?? [], spanOf),
    );
  });
  return {
    messages,
    response: response.concat(unaskedUntil(Number.POSITIVE_INFINITY)),
    tools: [...spans, run.root].map(({ attributes }) => readTools(attributes)).find(Boolean),
    context: readContext(run.retrievals),
    usage: readUsage(spans.slice(firstStep)) ?? readUsage([run.root]),
  };
}
