import type { StoredResult } from "../../contracts/result.js";
import type { RunKey } from "../../contracts/run.js";
import type { Store } from "../../contracts/store/store.js";
import { type Selection, scanResults } from "../results/query.js";

export type ScoredResult = StoredResult & { readonly status: "scored" };

/** Equal for the same run. Ids hold no NUL. */
export function runKeyOf({ tenantId, runId }: RunKey): string {
  return `${tenantId}\0${runId}`;
}

/**
 * Visits the last-settled scored result for each key, which must include the run. One run's results
 * share a completion time, so only the keys of the current time need remembering.
 */
export async function forEachLatestScore(
  store: Store,
  selection: Selection,
  keyOf: (result: ScoredResult) => string,
  visit: (result: ScoredResult) => void,
): Promise<void> {
  const seen = new Set<string>();
  let time: number | undefined;
  for await (const results of scanResults(store, { ...selection, status: "scored" })) {
    for (const result of results) {
      if (result.status !== "scored") continue;
      if (result.completedAt !== time) seen.clear();
      time = result.completedAt;
      const key = keyOf(result);
      if (!seen.has(key)) visit(result);
      seen.add(key);
    }
  }
}
