import type { Scope } from "@spotcheck/core";
import { hasInput, hasMessages, hasOutput } from "./content.js";
import { type Kind, kindOf, startsRun } from "./kind.js";
import { readMetadata } from "./metadata.js";
import {
  failureOf,
  isEntry,
  isJudges,
  type Span,
  TENANT_ATTRIBUTE,
  textAttribute,
} from "./span.js";
import { callIdOf } from "./tool-results.js";

interface Place {
  /** Counts up through the tree, from the span that began first. */
  readonly order: number;
  /** The nearest span above that is another agent's. */
  readonly owner: Span | undefined;
  /** Whether this is the span of an agent whose name differs from that of the agent around it. */
  readonly isOther: boolean;
}

/** What a run shares with its sub-agents. */
interface Tree {
  readonly places: Map<Span, Place>;
  /** What went on inside each tool's span. */
  readonly inside: Map<Span, RunSpans[]>;
  /** The ids of the trace's tool calls that failed outside any run, as in a hand-written loop. */
  readonly failedOutside: Set<string>;
}

/** The spans of one agent's work, each list in order of starting. Nested agents' are among them. */
export interface RunSpans extends Tree {
  readonly root: Span;
  /** `"tool"` stands for the calls that a tool made outside any agent's span. */
  readonly kind: Kind;
  readonly agents: Span[];
  /** Model calls with a prompt. Of spans that wrap the same call, the outermost with messages. */
  readonly steps: Span[];
  readonly tools: Span[];
  readonly retrievals: Span[];
  callsModel: boolean;
  /** Set if the trace shows that a span of it is missing. */
  isPartial?: true;
}

export function runSpans(
  root: Span,
  kind: Kind,
  { places, inside, failedOutside }: Tree,
): RunSpans {
  const lists = { agents: [], steps: [], tools: [], retrievals: [] };
  return { root, kind, places, inside, failedOutside, ...lists, callsModel: false };
}

export function agentNameOf({ attributes }: Span): string | undefined {
  return textAttribute(
    attributes,
    "gen_ai.agent.name",
    "agent.name",
    "agent_name",
    "ai.telemetry.functionId",
    "traceloop.workflow.name",
  );
}

interface Visit {
  span: Span;
  run?: RunSpans | undefined;
  owner?: Span | undefined;
  /** The model call around it. */
  step?: Span | undefined;
}

/** LlamaIndex marks as a model call the step that only builds the request. */
const PREPARATION = /\._prepare_chat_with_tools$/;

/** Files a span under its run, and says how to visit its children, if at all. */
function place(
  { span, run, owner, step }: Visit,
  runs: RunSpans[],
  failedOutside: Tree["failedOutside"],
): Omit<Visit, "span"> | undefined {
  const { attributes } = span;
  if (isJudges(span) || (typeof span.name === "string" && PREPARATION.test(span.name)))
    return undefined;
  const kind = kindOf(attributes);
  const isAgent = kind === "agent" || kind === "chain";
  if (kind && !run && startsRun(kind)) {
    // Such a span only repeats a part of the AI SDK call around it.
    if (kind === "model" && attributes["ai.operationId"]) return undefined;
    run = runSpans(span, kind, { places: new Map(), inside: new Map(), failedOutside });
    runs.push(run);
  } else if (isAgent && run?.kind === "tool") {
    const siblings = run.inside.get(run.root);
    run = runSpans(span, kind, run);
    siblings?.push(run);
  }
  if (!run && kind === "tool" && failureOf(span) !== undefined) failedOutside.add(callIdOf(span));
  if (!run || !kind) return { run, owner, step };
  const name = kind === "agent" ? agentNameOf(span) : undefined;
  const isOther = name !== undefined && name !== agentNameOf(owner ?? run.root);
  run.places.set(span, { order: run.places.size, owner, isOther });
  if (isAgent) {
    run.agents.push(span);
    return { run, owner: isOther ? span : owner };
  }
  if (kind === "model") {
    run.callsModel = true;
    const isStep = step
      ? hasMessages(attributes) && !hasMessages(step.attributes)
      : hasInput(attributes);
    if (isStep && step && run.steps.at(-1) === step) run.steps.pop();
    if (isStep) run.steps.push(span);
    return { run, owner, step: isStep ? span : step };
  }
  if (kind === "retriever") run.retrievals.push(span);
  if (kind !== "tool") return undefined;
  run.tools.push(span);
  const inner = runSpans(span, kind, run);
  run.inside.set(span, [inner]);
  return { run: inner };
}

/** The SDK rounds start times to milliseconds. Ties keep the order in which the spans ended. */
function byStart(a: Span, b: Span): number {
  return a.startMs - b.startMs;
}

/** Each span's children, the latest first. Those whose parent is missing are under `undefined`. */
export function childrenOf(trace: ReadonlyMap<string, Span>): Map<string | undefined, Span[]> {
  const children = new Map<string | undefined, Span[]>();
  for (const span of [...trace.values()].sort(byStart).reverse()) {
    const parent =
      span.parentSpanId && trace.has(span.parentSpanId) ? span.parentSpanId : undefined;
    const siblings = children.get(parent) ?? [];
    siblings.push(span);
    children.set(parent, siblings);
  }
  return children;
}

function isRun({ kind, callsModel, agents, tools, root }: RunSpans, source?: "export"): boolean {
  if (kind !== "chain" || callsModel || tools.length > 0) return true;
  if (agents.some(({ attributes }) => kindOf(attributes) === "agent")) return true;
  // Among live spans, a chain that calls nothing is mostly a prompt template or a parser.
  return source === "export" && hasInput(root.attributes) && hasOutput(root.attributes);
}

/**
 * Work that hangs from a missing span, and began while an agent was at work, is a part of that
 * agent's run. It is no run itself, and the agent's is not whole.
 */
function withoutFragments(runs: readonly RunSpans[], loose: ReadonlySet<RunSpans>): RunSpans[] {
  const fragments = new Set<RunSpans>();
  const begun: RunSpans[] = [];
  let busyUntilMs = 0;
  for (const run of [...runs].sort(
    (a, b) => byStart(a.root, b.root) || +loose.has(a) - +loose.has(b),
  )) {
    const { startMs, endMs } = run.root;
    if (!loose.has(run) && run.kind !== "model") {
      begun.push(run);
      busyUntilMs = Math.max(busyUntilMs, endMs);
    } else if (loose.has(run) && startMs < busyUntilMs) {
      fragments.add(run);
      for (const whole of begun.splice(0)) if (startMs < whole.root.endMs) whole.isPartial = true;
    }
  }
  return runs.filter((run) => !fragments.has(run));
}

/**
 * Finds the top-level runs among the spans of one trace, which may come in any order. `failedCalls`
 * is for tools whose spans are not among them.
 */
export function groupRuns(
  trace: ReadonlyMap<string, Span>,
  source?: "export",
  failedCalls?: Iterable<string>,
): RunSpans[] {
  const children = childrenOf(trace);
  const runs: RunSpans[] = [];
  const loose = new Set<RunSpans>();
  const failedOutside = new Set(failedCalls);
  for (const top of (children.get(undefined) ?? []).reverse()) {
    const before = runs.length;
    const stack: Visit[] = [{ span: top }];
    for (let visit = stack.pop(); visit; visit = stack.pop()) {
      const below = place(visit, runs, failedOutside);
      if (!below) continue;
      for (const span of children.get(visit.span.spanId) ?? []) stack.push({ span, ...below });
    }
    if (!isEntry(top)) for (const run of runs.slice(before)) loose.add(run);
  }
  for (const run of runs.flatMap((top) => [top, ...[...top.inside.values()].flat()]))
    for (const spans of [run.steps, run.tools]) spans.sort(byStart);
  return withoutFragments(
    runs.filter((run) => isRun(run, source)),
    loose,
  );
}

export type RunFields = Scope & { id: string; agentName: string };

/** Who a run is. Each field comes from the outermost of its spans that has it. */
export function runFields(
  spans: readonly [root: Span, ...Span[]],
  fallbackName?: string,
): RunFields {
  const [root] = spans;
  const find = (...keys: string[]): string | undefined =>
    spans.map(({ attributes }) => textAttribute(attributes, ...keys)).find(Boolean);
  const named = spans.map(agentNameOf).find(Boolean);
  const given = textAttribute(root.resource, "service.name");
  const service = given?.startsWith("unknown_service") ? undefined : given;
  return {
    id: textAttribute(root.attributes, "spotcheck.run.id") ?? `${root.traceId}-${root.spanId}`,
    agentName: named ?? fallbackName ?? service ?? "agent",
    tenantId: find(TENANT_ATTRIBUTE) ?? textAttribute(root.resource, TENANT_ATTRIBUTE),
    conversationId: find("gen_ai.conversation.id", "session.id"),
  };
}

export function fieldsOfRun({ root, agents, steps }: RunSpans, fallbackName?: string): RunFields {
  const inner = [agents.find((span) => span !== root), steps[0]].filter((span) => !!span);
  return {
    ...runFields([root, ...agents, ...steps], fallbackName),
    metadata: readMetadata([root, ...inner]),
  };
}
