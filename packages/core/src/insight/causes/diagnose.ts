import type { Diagnosis } from "../../contracts/diagnosis.js";
import type { Store } from "../../contracts/store/store.js";
import { classifiersIn } from "../results/facets.js";
import { type Selection, scanResults } from "../results/query.js";
import { tidy } from "../statistics/score-tally.js";
import { kinshipOf } from "./contrast.js";
import { findingsOf } from "./findings.js";
import { type Failure, type Failures, plainKinds } from "./kinds.js";
import { findPeriods } from "./onset.js";
import { type Scored, Scores } from "./scores.js";
import { findSlices } from "./slices.js";

export interface Inquiry {
  /** With its start. */
  readonly selection: Selection & { readonly judge: string; readonly from: number };
  readonly now: number;
  /** Whether a score is a failure. */
  fails(result: Scored): boolean;
  readonly ignore: readonly string[];
  /** The most scores to read of the period. Of the one before, it is a tenth, or at least 1,000. */
  readonly maxScores: number;
  readonly withSignatures: boolean;
  readonly signal?: AbortSignal | undefined;
}

/** Reads a period's scores into the table. Resolves to its failures, and whether it read them all. */
async function readPeriod(
  store: Store,
  scores: Scores,
  selection: Selection,
  { fails, maxScores, signal, selection: { origin = "sample" } }: Inquiry,
): Promise<{ failures: Failure[]; isWhole: boolean }> {
  const failures: Failure[] = [];
  let read = 0;
  for await (const page of scanResults(store, selection, signal)) {
    for (const result of page as Scored[]) {
      if (read++ === maxScores) return { failures, isWhole: false };
      if (result.origin === origin) scores.add(result);
      if (!fails(result)) continue;
      const { tenantId, runId, score, label, facets, completedAt } = result;
      failures.push({ tenantId, runId, score, label, facets, completedAt });
    }
  }
  return { failures, isWhole: true };
}

async function newestVersion(
  store: Store,
  selection: Selection,
  signal?: AbortSignal,
): Promise<string | undefined> {
  for await (const [newest] of scanResults(store, selection, signal))
    if (newest) return newest.version;
  return undefined;
}

/** The free findings. It also gives the failures, for a model to name. */
export async function diagnose(
  store: Store,
  inquiry: Inquiry,
): Promise<{ diagnosis: Diagnosis; failures: Failures }> {
  const { judge, from, to = inquiry.now } = inquiry.selection;
  const chosen = { ...inquiry.selection, status: "scored" } as const;
  // Scores of two versions differ by the judge, which says nothing of the agent.
  const version = chosen.version ?? (await newestVersion(store, chosen, inquiry.signal));
  const selection = { ...chosen, version, classifiers: await classifiersIn(store, chosen) };

  const scores = new Scores(inquiry.ignore);
  const period = await readPeriod(store, scores, selection, inquiry);
  const asked = scores.size;
  const earlier =
    period.isWhole && asked > 0
      ? await readPeriod(
          store,
          scores,
          { ...selection, from: 2 * from - to, to: from },
          {
            ...inquiry,
            maxScores: Math.max(1000, inquiry.maxScores / 10),
          },
        )
      : { failures: [] };

  const kinship = kinshipOf(scores);
  const periods = findPeriods(scores, asked, kinship);
  const { fall, before } = periods;
  const onset = fall ? (scores.time[before - 1] as number) : null;
  const failures = {
    now: period.failures.filter(({ completedAt }) => completedAt >= (onset ?? from)),
    before:
      before < scores.size
        ? [...period.failures, ...earlier.failures].filter(
            ({ completedAt }) => completedAt < (onset ?? from),
          )
        : null,
  };
  const total = (of: (row: number) => number): number =>
    scores.weight.slice(0, asked).reduce((sum, weight, row) => sum + weight * of(row), 0);
  const found = {
    version: version ?? null,
    scored: asked,
    mean: asked > 0 ? tidy((100 * total((row) => scores.x[row] as number)) / total(() => 1)) : null,
    onset,
    fall: fall ? { from: tidy(100 * fall.rest.mean), to: tidy(100 * fall.slice.mean) } : null,
    slices: await findSlices(scores, periods, kinship),
    failures: failures.now.length,
    kinds: plainKinds(failures, inquiry.withSignatures),
    partial: !period.isWhole,
  };
  return { diagnosis: { ...found, findings: findingsOf(judge, found, inquiry.now) }, failures };
}
