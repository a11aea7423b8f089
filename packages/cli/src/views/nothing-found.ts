import type { Filter, Spotcheck } from "@spotcheck/core";
import { time } from "../output/format.js";
import { note } from "../output/print.js";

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
