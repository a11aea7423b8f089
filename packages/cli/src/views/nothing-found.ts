import type { Filter, GroupKey, Spotcheck, SummaryRow } from "@spotcheck/core";
import { metadataKey } from "../flags/filter-flags.js";
import { time } from "../output/format.js";
import { note, warn } from "../output/print.js";

/** Says why a filter matched no result, and what to try. */
export async function explainNothingFound(
  spotcheck: Spotcheck,
  { from: _from, to: _to, window: _window, ...timeless }: Filter,
  wider = "Widen or drop the times",
): Promise<void> {
  const [newest] = (await spotcheck.results({ ...timeless, limit: 1 })).items;
  if (newest) {
    return note(
      `No results in that period. The newest run is from ${time(newest.completedAt)}. ${wider}.`,
    );
  }
  if ((await spotcheck.results({ limit: 1 })).items.length > 0) {
    return note(
      "No results match. `spotcheck summary --all` shows the tenants, agents and judges.",
    );
  }
  const { pending } = await spotcheck.status();
  note(
    pending > 0
      ? "The store has no results yet, but jobs are waiting. `spotcheck worker` judges them."
      : "The store has no results yet. `spotcheck run <file>` judges recorded runs.",
  );
}

const RESULTS_FOR_KEYS = 200;
const MAX_KEYS_SHOWN = 20;

/** Grouping by a key that no result has pools them all, which looks like an answer. */
export async function warnOfUnknownKeys(
  spotcheck: Spotcheck,
  groupBy: readonly GroupKey[] | undefined,
  rows: readonly Pick<SummaryRow, "metadata">[],
): Promise<void> {
  const unknown = (groupBy ?? [])
    .filter((key) => key !== metadataKey(key))
    .map(metadataKey)
    .filter((key) => !rows.some(({ metadata = {} }) => Object.hasOwn(metadata, key)));
  if (rows.length === 0 || unknown.length === 0) return;
  const { items } = await spotcheck.results({ limit: RESULTS_FOR_KEYS });
  const keys = [...new Set(items.flatMap(({ metadata = {} }) => Object.keys(metadata)))].sort();
  const known = keys.length > 0 ? keys.slice(0, MAX_KEYS_SHOWN).join(", ") : "no metadata";
  for (const key of unknown) {
    warn(
      `No result here has the metadata key "${key}", so the rows are not split by it. The newest results have ${known}.`,
    );
  }
}
