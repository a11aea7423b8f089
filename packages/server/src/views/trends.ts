import type { Filter, SummaryRow } from "@spotcheck/core";
import { HttpError } from "../http-error.js";
import type { View } from "./view.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;
const YEAR_MS = 365 * DAY_MS;
const BUCKETS_MS = [
  ...[1, 2, 5, 15, 30].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR_MS),
  ...[1, 2, 7, 30, 90].map((days) => days * DAY_MS),
];

const MAX_BUCKETS = 1000;
const POINTS = { fewest: 8, most: 60 };
/** With fewer, a point's interval is too wide to say anything. */
const SCORES_PER_POINT = 15;

export interface Series extends SummaryRow {
  readonly threshold: number;
  /** Oldest first. A bucket with no results has no point. */
  readonly points: readonly Point[];
}

export type Point = Pick<SummaryRow, "scored" | "skipped" | "failed" | "mean" | "interval"> & {
  readonly bucketStart: number;
};

export interface Trends {
  readonly bucketMs: number;
  readonly series: readonly Series[];
}

/** Whether the results span no more than this. Two reads of one result each find out. */
async function fitsIn(view: View, filter: Filter, spanMs: number): Promise<boolean> {
  const { items, cursor } = await view.results({ ...filter, limit: 1 });
  if (!items[0] || cursor === undefined) return true;
  const { window, ...rest } = filter;
  const from = typeof window === "number" ? Number(filter.to ?? Date.now()) - window : filter.from;
  const to = Math.max(0, items[0].completedAt - spanMs);
  const older = await view.results({ ...rest, from, to, limit: 1 });
  return older.items.length === 0;
}

/** Refuses a bucket that would make too many rows, before any are made. */
export async function checkBucket(view: View, filter: Filter, bucketMs: number): Promise<void> {
  if (await fitsIn(view, filter, bucketMs * MAX_BUCKETS)) return;
  throw new HttpError(
    "invalid-argument",
    `bucket: these results span more than ${MAX_BUCKETS} buckets. Use a longer bucket or a shorter time.`,
  );
}

/** Goes by the time that the results span, which may be far less than the time asked for. */
async function chooseBucket(view: View, filter: Filter, totals: SummaryRow[]): Promise<number> {
  const scored = totals.reduce((sum, row) => sum + row.scored, 0) / (totals.length || 1);
  const points = Math.min(POINTS.most, Math.max(POINTS.fewest, scored / SCORES_PER_POINT));
  for (const bucketMs of BUCKETS_MS) {
    if (await fitsIn(view, filter, bucketMs * Math.floor(points))) return bucketMs;
  }
  return YEAR_MS;
}

function keyOf({ agentName, judge, version }: SummaryRow): string {
  return JSON.stringify([agentName, judge, version]);
}

/** A series for each agent, judge and version, over the tenants that the filter takes. */
export async function readTrends(view: View, filter: Filter, bucket?: number): Promise<Trends> {
  if (bucket !== undefined) await checkBucket(view, filter, bucket);
  const groupBy = ["agentName", "judge", "version"] as const;
  const totals = await view.summary({ ...filter, groupBy });
  const bucketMs = bucket ?? (await chooseBucket(view, filter, totals));

  const points = new Map(totals.map((row) => [keyOf(row), [] as Point[]]));
  for (const row of await view.summary({ ...filter, groupBy, bucket: bucketMs })) {
    const { bucketStart = 0, scored, skipped, failed, mean, interval } = row;
    points.get(keyOf(row))?.push({ bucketStart, scored, skipped, failed, mean, interval });
  }
  const series = totals.map((row) => ({
    ...row,
    threshold: view.thresholdOf({ tenantId: filter.tenantId, agentName: row.agentName }),
    points: points.get(keyOf(row)) ?? [],
  }));
  return { bucketMs, series };
}
