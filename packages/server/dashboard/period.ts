import type { Params } from "./location.js";

const HOUR_MS = 3_600_000;

export const PERIODS = [
  { window: "1h", name: "Last hour", ms: HOUR_MS },
  { window: "24h", name: "Last 24 hours", ms: 24 * HOUR_MS },
  { window: "7d", name: "Last 7 days", ms: 7 * 24 * HOUR_MS },
  { window: "30d", name: "Last 30 days", ms: 30 * 24 * HOUR_MS },
  { window: "all", name: "All time", ms: Number.POSITIVE_INFINITY },
] as const;

/** The last day or, for a store that has been quiet, a period that reaches well into its runs. */
export function defaultWindow(latestAt: number | null): string {
  const age = Date.now() - (latestAt ?? Date.now());
  return PERIODS.slice(1).find(({ ms }) => age < ms / 2)?.window ?? "all";
}

export function withPeriod(params: Params, window: string): Params {
  return params.window || params.from || params.to ? params : { ...params, window };
}

/** A bucket that gives a period a few dozen points at most. */
export function bucketFor({ window }: Params): number {
  const { ms = Number.POSITIVE_INFINITY } = PERIODS.find((one) => one.window === window) ?? {};
  return [HOUR_MS / 12, HOUR_MS, 6 * HOUR_MS].find((bucket) => ms / bucket <= 30) ?? 24 * HOUR_MS;
}

/** A page's filters as the API takes them. */
export function queryOf({ window, from, ...rest }: Params): Params {
  return window && window !== "all" ? { ...rest, window } : { ...rest, from: from ?? "0" };
}
