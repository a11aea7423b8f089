import { agentNameOf, type RunSpans, runSpans } from "./group.js";
import { kindOf } from "./kind.js";
import { failureOf, type Span } from "./span.js";

/** Compares spans by when they began. Start times are rounded, so ties go by place in the tree. */
export function byBeginning({ places }: RunSpans): (a: Span, b: Span) => number {
  return (a, b) =>
    a.startMs - b.startMs || (places.get(a)?.order ?? 0) - (places.get(b)?.order ?? 0);
}

/**
 * Takes out of a run the nested agents that it handed work to. An agent is one if the agent around
 * it goes on afterwards, with one of `steps`. Any other took the conversation over, and stays.
 */
export function splitNested(
  run: RunSpans,
  steps: readonly Span[] | "answers itself",
): { own: RunSpans; nested: RunSpans[] } {
  const compare = byBeginning(run);
  const ownerOf = (span: Span): Span => run.places.get(span)?.owner ?? run.root;
  const lastStep = new Map(steps === "answers itself" ? [] : steps.map((s) => [ownerOf(s), s]));
  const own = runSpans(run.root, run.kind, run);
  const nested: RunSpans[] = [];
  const homes = new Map<Span, RunSpans>();
  const homeOf = (span: Span): RunSpans => homes.get(span) ?? homes.get(ownerOf(span)) ?? own;
  // An agent comes before those inside it.
  for (const agent of run.agents) {
    if (agent === run.root || !run.places.get(agent)?.isOther) continue;
    const later = lastStep.get(ownerOf(agent));
    const goesOn = steps === "answers itself" || (later && compare(later, agent) > 0);
    const isNew = goesOn && homeOf(agent) === own;
    homes.set(agent, isNew ? runSpans(agent, "agent", run) : homeOf(agent));
    if (isNew) nested.push(homeOf(agent));
  }
  for (const list of ["agents", "steps", "tools"] as const)
    for (const span of run[list]) homeOf(span)[list].push(span);
  return { own, nested };
}

function hasFailed(span: Span): boolean {
  return failureOf(span) !== undefined;
}

/** The agents whose steps are this one's own, and which failed although it did not. */
export function failedWithin({ root, agents }: RunSpans): Span[] {
  if (root.error !== undefined) return [];
  return agents.filter(
    ({ error, attributes }) => error !== undefined && kindOf(attributes) === "agent",
  );
}

/** The agents that worked inside a tool's span. Model calls in no agent's span count as one. */
export function workersIn(run: RunSpans, tool: Span): RunSpans[] {
  const found: RunSpans[] = [];
  const tools = [tool];
  for (const each of tools) {
    for (const inner of run.inside.get(each) ?? []) {
      const isWorker = inner.callsModel || inner.kind === "agent";
      const hidesFailure = !hasFailed(each) && inner.tools.some(hasFailed);
      if (isWorker || hidesFailure || (inner.kind === "chain" && inner.tools.length > 0))
        found.push(inner);
      // Two instrumentations may each give the same call a span.
      else for (const below of inner.tools) tools.push(below);
    }
  }
  return found;
}

export function workerName({ root, agents }: RunSpans): string | undefined {
  return [root, ...agents].map(agentNameOf).find(Boolean);
}
