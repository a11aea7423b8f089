import type { Store } from "../../contracts/store/store.js";
import { type Selection, scanResults } from "../results/query.js";
import { ScoreTally } from "../statistics/score-tally.js";
import type { Group, Grouping } from "./grouping.js";

export interface Totals {
  readonly group: Group;
  readonly scores: ScoreTally;
  skipped: number;
  failed: number;
  costUsd: number;
  costUnknown: number;
}

/** Streams the selected results into totals, by group key. */
export async function totalsByGroup(
  store: Store,
  selection: Selection,
  { keyOf, groupOf }: Grouping,
): Promise<Map<string, Totals>> {
  const groups = new Map<string, Totals>();
  for await (const results of scanResults(store, selection)) {
    for (const result of results) {
      const key = keyOf(result);
      const totals = groups.get(key) ?? noTotals(groupOf(result));
      groups.set(key, totals);
      if (result.status === "scored") totals.scores.add(result);
      else totals[result.status]++;
      if (result.costUsd === null) totals.costUnknown++;
      else totals.costUsd += result.costUsd;
    }
  }
  return groups;
}

function noTotals(group: Group): Totals {
  return { group, scores: new ScoreTally(), skipped: 0, failed: 0, costUsd: 0, costUnknown: 0 };
}
