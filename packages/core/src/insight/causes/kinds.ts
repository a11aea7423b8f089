import type { FailureKind } from "../../contracts/diagnosis.js";
import type { Scored } from "./scores.js";

const MAX_KINDS = 10;
const MAX_EXAMPLES = 20;

export type Failure = Pick<
  Scored,
  "tenantId" | "runId" | "score" | "label" | "facets" | "completedAt"
>;
export type KindName = Pick<FailureKind, "name" | "by" | "description">;

export const OTHER: KindName = { name: "other", by: "none" };

/** The failures of the period, and those before it or before the fall. `before` is null with no scores. */
export interface Failures<One = Failure> {
  readonly now: readonly One[];
  readonly before: readonly One[] | null;
}

/** Counts failures by kind. Past the ten largest, kinds count as "other". */
export function countKinds<One extends Failure>(
  { now, before }: Failures<One>,
  kindOf: (failure: One) => KindName,
): FailureKind[] {
  const idOf = ({ name, by }: KindName): string => `${by} ${name}`;
  const sizes = new Map<string, number>();
  for (const id of now.map(kindOf).map(idOf)) sizes.set(id, (sizes.get(id) ?? 0) + 1);
  const largest = new Set(
    [...sizes]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_KINDS)
      .map(([id]) => id),
  );

  const groups = new Map<string, { kind: KindName; failures: One[] }>();
  for (const failure of now) {
    const own = kindOf(failure);
    const kind = largest.has(idOf(own)) ? own : OTHER;
    const group = groups.get(idOf(kind)) ?? { kind, failures: [] };
    groups.set(idOf(kind), group);
    group.failures.push(failure);
  }
  const earlier = before?.map(kindOf).map((kind) => idOf(largest.has(idOf(kind)) ? kind : OTHER));
  return [...groups]
    .map(([id, { kind, failures }]) => {
      const worst = failures.toSorted((a, b) => a.score - b.score).slice(0, MAX_EXAMPLES);
      return {
        ...kind,
        count: failures.length,
        shareBefore: earlier
          ? earlier.filter((each) => each === id).length / (earlier.length || 1)
          : null,
        runIds: worst.map(({ runId }) => runId),
        examples: worst.map(({ tenantId, runId }) => ({ tenantId, runId })),
      };
    })
    .sort((a, b) => Number(a.by === "none") - Number(b.by === "none") || b.count - a.count);
}

function withoutSignature(kind: FailureKind): FailureKind {
  if (kind.by === "toolError") return { ...kind, name: kind.name.split(": ")[0] as string };
  return kind.by === "error" ? { ...kind, name: "" } : kind;
}

/** By the commonest of a run's tool errors, or else its own error, or else the judge's label. */
export function plainKinds(failures: Failures, withSignatures = true): FailureKind[] {
  const counts = new Map<string, number>();
  for (const error of failures.now.flatMap(({ facets }) => facets?.toolError ?? [])) {
    counts.set(error, (counts.get(error) ?? 0) + 1);
  }
  const kinds = countKinds(failures, ({ facets, label }): KindName => {
    const [error] = (facets?.toolError ?? []).toSorted(
      (a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0),
    );
    if (error) return { by: "toolError", name: error };
    if (facets?.error) return { by: "error", name: facets.error };
    return label ? { by: "label", name: label } : OTHER;
  });
  // Signatures are hidden last, so that a tool's new error is still told from its usual ones.
  return withSignatures ? kinds : kinds.map(withoutSignature);
}
