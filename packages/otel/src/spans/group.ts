import type { Scope } from "@spotcheck/core";
import { hasInput, hasOutput } from "./content.js";
import { type Kind, kindOf, startsRun } from "./kind.js";
import { JUDGE_ATTRIBUTE, type Span, textAttribute } from "./span.js";

/** The spans of one top-level run, each list in order of starting. */
export interface RunSpans {
  readonly root: Span;
  readonly kind: Kind;
  readonly agents: Span[];
  /** Model calls with a prompt. Of spans that wrap the same call, the outermost. */
  readonly steps: Span[];
  readonly tools: Span[];
  readonly retrievals: Span[];
  callsModel: boolean;
}

interface Visit {
  span: Span;
  run: RunSpans | undefined;
  insideStep: boolean;
}

/** Files a span under its run, and says how to visit its children, if at all. */
function place(
  { span, run, insideStep }: Visit,
  runs: RunSpans[],
): Omit<Visit, "span"> | undefined {
  const { attributes } = span;
  if (String(attributes[JUDGE_ATTRIBUTE]) === "true") return undefined;
  const kind = kindOf(attributes);
  if (kind && !run && startsRun(kind)) {
    // Such a span only repeats a part of the AI SDK call around it.
    if (kind === "model" && attributes["ai.operationId"]) return undefined;
    run = { root: span, kind, agents: [], steps: [], tools: [], retrievals: [], callsModel: false };
    runs.push(run);
  }
  if (!run || !kind) return { run, insideStep };
  if (kind === "agent" || kind === "chain") {
    run.agents.push(span);
    return { run, insideStep: false };
  }
  if (kind === "model") {
    run.callsModel = true;
    const isStep = !insideStep && hasInput(attributes);
    if (isStep) run.steps.push(span);
    return { run, insideStep: insideStep || isStep };
  }
  if (kind === "tool") run.tools.push(span);
  if (kind === "retriever") run.retrievals.push(span);
  // What a tool does inside, a whole agent even, shows in the run only as its result.
  return undefined;
}

/** Finds the top-level runs among the spans of one trace, which may come in any order. */
export function groupRuns(trace: ReadonlyMap<string, Span>, source?: "export"): RunSpans[] {
  // The SDK rounds start times to milliseconds. Ties keep the order in which the spans ended.
  const byStart = (a: Span, b: Span): number => a.startMs - b.startMs;
  const children = new Map<string | undefined, Span[]>();
  for (const span of [...trace.values()].sort(byStart).reverse()) {
    const parent =
      span.parentSpanId && trace.has(span.parentSpanId) ? span.parentSpanId : undefined;
    const siblings = children.get(parent) ?? [];
    siblings.push(span);
    children.set(parent, siblings);
  }
  const runs: RunSpans[] = [];
  const stack = (children.get(undefined) ?? []).map(
    (span): Visit => ({ span, run: undefined, insideStep: false }),
  );
  for (let visit = stack.pop(); visit; visit = stack.pop()) {
    const below = place(visit, runs);
    if (!below) continue;
    for (const span of children.get(visit.span.spanId) ?? []) stack.push({ span, ...below });
  }
  for (const run of runs) for (const spans of [run.steps, run.tools]) spans.sort(byStart);
  return runs.filter(({ kind, callsModel, tools, root: { attributes } }) => {
    if (kind !== "chain" || callsModel) return true;
    // Among live spans, a chain that calls nothing is mostly a prompt template or a parser.
    return (
      (source === "export" || tools.length > 0) && hasInput(attributes) && hasOutput(attributes)
    );
  });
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
  const named = find(
    "gen_ai.agent.name",
    "agent.name",
    "ai.telemetry.functionId",
    "traceloop.workflow.name",
  );
  const service = root.service?.startsWith("unknown_service") ? undefined : root.service;
  return {
    id: textAttribute(root.attributes, "spotcheck.run.id") ?? `${root.traceId}-${root.spanId}`,
    agentName: named ?? fallbackName ?? service ?? "agent",
    tenantId: find("spotcheck.tenant.id"),
    conversationId: find("gen_ai.conversation.id", "session.id"),
  };
}

export function fieldsOfRun({ root, agents, steps }: RunSpans, fallbackName?: string): RunFields {
  return runFields([root, ...agents, ...steps], fallbackName);
}
