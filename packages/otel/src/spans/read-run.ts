import { type Message, type Run, type SubAgent, textOf } from "@spotcheck/core";
import { sideCalls, turnStart } from "@spotcheck/core/adapter";
import { hasExchange, hasInput, hasMessages, hasOutput, readInput, readOutput } from "./content.js";
import { readContext, readTools, readUsage } from "./details.js";
import { agentNameOf, type RunSpans } from "./group.js";
import { lostSteps, type Step } from "./lost-steps.js";
import { failureOf, type Span, textAttribute } from "./span.js";
import { byBeginning, failedWithin, splitNested, workerName, workersIn } from "./sub-agents.js";
import {
  callIdOf,
  openCalls,
  pairToolSpans,
  toolName,
  toolResults,
  unaskedMessages,
  withFailures,
} from "./tool-results.js";
import { Unreadable } from "./unreadable.js";

const MAX_NESTING = 16;

export interface Content
  extends Pick<Run, "tools" | "context" | "usage" | "agentModel" | "subAgents"> {
  messages: readonly Message[];
  response: readonly Message[];
}

/** An agent whose model calls hold no content may hold its own, and is then one step. */
function stepSpans({ steps, agents }: RunSpans): Span[] {
  return steps.length > 0
    ? steps
    : agents.filter(({ attributes }) => hasInput(attributes)).slice(0, 1);
}

/** Parses nothing. A reply that was not recorded must not be judged as an empty one. */
export function checkRecorded(run: RunSpans): void {
  if (run.isPartial) throw new Unreadable("unfinished");
  const last = stepSpans(run).at(-1);
  if (!last || !(hasOutput(last.attributes) || (run.root.error ?? last.error) !== undefined))
    throw new Unreadable("no-content");
}

/** Whether the last reply asked for tools. */
export function awaitsTools(run: RunSpans): boolean {
  return openCalls(readOutput(stepSpans(run).at(-1)?.attributes ?? {})).length > 0;
}

/** Whether a model call outside any agent span asked for tools, so that another call will follow. */
export function continues(run: RunSpans): boolean {
  return run.kind === "model" && awaitsTools(run);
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
  return root.error || steps.at(-1)?.error || failureOf(root) || undefined;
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
function firstInput({ root, kind, failedOutside }: RunSpans, { input }: Step): readonly Message[] {
  if (kind === "model") return withFailures(input, failedOutside);
  if (kind === "tool" || !hasMessages(root.attributes)) return input;
  const own = readInput(root.attributes);
  const system = own[0]?.role === "system" ? [] : input.filter(({ role }) => role === "system");
  // If the spans of earlier steps were lost, the first one left still shows what they did.
  const earlier = turnStart(own) === own.length ? input.slice(turnStart(input)) : [];
  return [...system, ...own, ...(earlier.some(({ role }) => role === "tool") ? earlier : [])];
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

function readStep(span: Span): Step {
  const { attributes, error } = span;
  const [input, output] = [readInput(attributes), readOutput(attributes)];
  return { span, input, output, failed: error !== undefined };
}

/** An agent's own spans and steps, without side calls and without the agents nested in it. */
function ownWork(run: RunSpans): { own: RunSpans; nested: RunSpans[]; steps: Step[] } {
  const all = stepSpans(run).map(readStep);
  const answer = run.kind === "tool" || all[0]?.span === run.root ? undefined : ownAnswer(run);
  const gives = ({ output }: Step): boolean =>
    output.some((each) => textOf(each).trim() === answer);
  if (hasExchange(run.root.attributes) && (answer ? !all.some(gives) : run.steps.length === 0)) {
    const split = splitNested(run, "answers itself");
    if (split.own.steps.length === 0) return { ...split, steps: [readStep(run.root)] };
  }
  const aside = all.length > 1 ? sideCalls(all, answer) : undefined;
  // A tool's result may be only in its span, where the calls alone do not show that it ran.
  const usedTools = ({ output }: Step): boolean =>
    run.tools.length > 0 && openCalls(output).length > 0;
  const kept = all.filter((step, position) => !aside?.has(position) || usedTools(step));
  const split = splitNested(
    run,
    kept.map(({ span }) => span),
  );
  const own = new Set(stepSpans(split.own));
  const steps = kept.filter(({ span }) => own.has(span));
  const lost = lostSteps(all);
  // The first step's prompt is kept whole.
  if (steps[0]) lost.delete(steps[0]);
  return { ...split, steps: steps.flatMap((step) => [...(lost.get(step) ?? []), step]) };
}

function readSubAgent(run: RunSpans, depth: number, fallbackName = "agent"): SubAgent {
  if (depth > MAX_NESTING) throw new Unreadable("unreadable");
  const { messages, response, tools, subAgents } = readWork(run, depth);
  // A tool that fails does so in its result, and not again as the loop inside it.
  const last = run.kind === "tool" ? run.steps.at(-1) : run.root;
  const { status, error } = last ? outcome({ ...run, root: last }) : {};
  const agentName = workerName(run) ?? fallbackName;
  return {
    agentName,
    ...(messages.length > 0 && { messages }),
    response,
    tools,
    status,
    error,
    subAgents,
  };
}

/** One agent's messages and sub-agents. At depth 0, only its last turn, which began with `since`. */
function readWork(run: RunSpans, depth: number): Content & { since?: Span | undefined } {
  const { own, nested, steps } = ownWork(run);
  const spans = steps.map(({ span }) => span);
  const { spanOf, unasked } = pairToolSpans(
    steps.flatMap(({ output }) => output),
    own.tools,
  );
  let placed = 0;
  function unaskedUntil(ms: number): Message[] {
    const first = placed;
    while (placed < unasked.length && (unasked[placed] as Span).startMs <= ms) placed++;
    return unasked.slice(first, placed).flatMap(unaskedMessages);
  }
  let messages: readonly Message[] = [];
  let response: Message[] = [];
  let since: Span | undefined;
  steps.forEach((step, index) => {
    // An agent that is its own step gives its output after all of its tools.
    const ran = unaskedUntil(own.steps.length > 0 ? step.span.startMs : Number.POSITIVE_INFINITY);
    if (index === 0) messages = firstInput(run, step);
    // A ReAct agent is given a tool's result in the user's name, which opens no turn.
    else if (depth === 0 && ran.length === 0 && opensTurn(step, steps[index - 1]))
      [messages, response, since] = [step.input, [], step.span];
    response.push(
      ...ran,
      ...step.output,
      ...toolResults(step.output, steps[index + 1]?.input ?? [], spanOf),
    );
  });

  const compare = byBeginning(run);
  const idOf = new Map([...spanOf].map(([call, span]) => [span, call.id]));
  const asked = new Map(steps.map(({ span, output }) => [span, openCalls(output).at(-1)?.id]));
  const began = new Map(nested.map((agent) => [agent.root, agent]));
  const tools = new Set(own.tools);
  const subAgents: SubAgent[] = [];
  let toolCallId: string | undefined;
  for (const span of [...own.steps, ...tools, ...began.keys()].sort(compare)) {
    if (since && compare(span, since) < 0) continue;
    toolCallId =
      (tools.has(span) ? (idOf.get(span) ?? callIdOf(span)) : asked.get(span)) ?? toolCallId;
    const agent = began.get(span);
    for (const worker of agent ? [agent] : workersIn(run, span))
      subAgents.push({
        ...readSubAgent(worker, depth + 1, toolName(span) || undefined),
        toolCallId,
      });
  }
  for (const span of failedWithin(own)) {
    if (since && span.endMs < since.startMs) continue;
    const agentName = agentNameOf(span) ?? textAttribute({ name: span.name }, "name") ?? "agent";
    subAgents.push({ agentName, status: "failed", error: failureOf(span) || undefined });
  }
  return {
    messages,
    response: response.concat(unaskedUntil(Number.POSITIVE_INFINITY)),
    tools: [...spans, run.root].map(({ attributes }) => readTools(attributes)).find(Boolean),
    agentModel: modelOf([run.root, ...spans]),
    subAgents: subAgents.length > 0 ? subAgents : undefined,
    since,
  };
}

/** Reads a run's messages from its spans. Of a span that covers several turns, the last turn. */
export function readContent(run: RunSpans): Content {
  checkRecorded(run);
  const { since, ...work } = readWork(run, 0);
  // Side calls and sub-agents count too: the run paid for them.
  const compare = byBeginning(run);
  const paid = [
    ...stepSpans(run),
    ...[...run.inside.values()].flat().flatMap(({ steps }) => steps),
  ];
  return {
    ...work,
    context: readContext(run.retrievals),
    usage:
      readUsage(paid.filter((span) => !since || compare(span, since) >= 0)) ??
      readUsage([run.root]),
  };
}
