import type { Filter, Spotcheck, SummaryRow } from "@spotcheck/core";
import { warn } from "../output/print.js";

/** A row for each judge that has results which match. With no times set, it covers them all. */
export function storedJudges(spotcheck: Spotcheck, filter: Filter): Promise<SummaryRow[]> {
  const period = filter.from === undefined && filter.window === undefined ? { from: 0 } : {};
  return spotcheck.summary({ ...filter, ...period, groupBy: ["judge"] });
}

/** No job is queued for a judge that this process lacks, since it could wait until it expired. */
export function warnOfOtherJudges(stored: readonly SummaryRow[], known: readonly string[]): void {
  const others = stored.map(({ judge }) => judge).filter((judge) => !known.includes(judge));
  if (others.length === 0) return;
  warn(
    `Left alone the results of ${others.join(", ")}. Set them up with --judge, --model or --config.`,
  );
}
