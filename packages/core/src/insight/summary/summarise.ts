import { z } from "zod";
import { durationSchema, parseArgument } from "../../contracts/arguments.js";
import { SECOND_MS, yieldToHost } from "../../contracts/clock.js";
import type { SummaryFilter, SummaryRow } from "../../contracts/summary.js";
import type { Runtime } from "../../host/runtime.js";
import { select } from "../results/query.js";
import { groupBySchema, grouping, groupOrder } from "./grouping.js";
import { totalsByGroup } from "./totals.js";

const ROWS_PER_TURN = 200;

const splitSchema = z.lazy(() =>
  z.object({
    groupBy: groupBySchema.default(["tenantId", "agentName", "judge", "version"]),
    bucket: durationSchema.refine((ms) => ms >= SECOND_MS, 'must be at least "1s"').optional(),
  }),
);

export async function summarise(
  { store, options }: Runtime,
  { groupBy, bucket, ...filter }: SummaryFilter,
): Promise<SummaryRow[]> {
  const split = parseArgument(splitSchema, { groupBy, bucket });
  const selection = await select(store, filter, options.evaluationWindow);
  const groups = await totalsByGroup(store, selection, grouping(split.groupBy, split.bucket));

  const rows: SummaryRow[] = [];
  for (const { group, scores, skipped, failed, costUsd, costUnknown } of groups.values()) {
    const { mean = null, interval = null } = scores.estimate() ?? {};
    const scored = scores.count;
    rows.push({ ...group, scored, skipped, failed, mean, interval, costUsd, costUnknown });
    if (rows.length % ROWS_PER_TURN === 0) await yieldToHost();
  }
  return rows.sort(groupOrder(split.groupBy));
}
