import type { Filter, GroupKey, Spotcheck, SummaryRow } from "@spotcheck/core";
import { isFacet, metadataKey } from "../flags/group-keys.js";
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

const MAX_KEYS_SHOWN = 20;

/** Grouping by a key that no result has pools them all, which looks like an answer. */
export async function warnOfUnknownKeys(
  spotcheck: Spotcheck,
  groupBy: readonly GroupKey[] | undefined,
  rows: readonly Pick<SummaryRow, "metadata" | "facets">[],
): Promise<void> {
  const isUnknown = (key: GroupKey): boolean =>
    isFacet(key)
      ? !rows.some(({ facets }) => facets?.[key] !== undefined)
      : key !== metadataKey(key) &&
        !rows.some(({ metadata = {} }) => Object.hasOwn(metadata, metadataKey(key)));
  const unknown = groupBy?.filter(isUnknown) ?? [];
  if (rows.length === 0 || unknown.length === 0) return;
  const { metadata, facets } = await spotcheck.choices();
  const known = [...Object.keys(metadata).sort().slice(0, MAX_KEYS_SHOWN), ...Object.keys(facets)];
  const offer = known.length > 0 ? ` The newest results have ${known.join(", ")}.` : "";
  for (const key of unknown) {
    warn(
      `No result here has the key "${metadataKey(key)}", so the rows are not split by it.${offer}`,
    );
  }
}
