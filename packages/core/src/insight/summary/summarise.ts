import { z } from "zod";
import { durationSchema, parseArgument } from "../../contracts/arguments.js";
import { SECOND_MS, yieldToHost } from "../../contracts/clock.js";
import type { SummaryFilter, SummaryRow } from "../../contracts/summary.js";
import type { Needs } from "../../host/runtime.js";
import { select } from "../results/query.js";
import { groupBySchema, grouping, groupOrder } from "./grouping.js";
import { totalsByGroup } from "./totals-by-group.js";

const ROWS_PER_TURN = 200;
/** A row's interval goes through all of its conversations, so a row of so many is a turn's work. */
const LARGE_ROW = 1000;

const splitSchema = z.lazy(() =>
  z.object({
    groupBy: groupBySchema.default(["tenantId", "agentName", "judge", "version"]),
    bucket: durationSchema.refine((ms) => ms >= SECOND_MS, 'must be at least "1s"').optional(),
  }),
);

export async function summarise(
  { store, options }: Needs<"store" | "options">,
  { groupBy, bucket, ...filter }: SummaryFilter,
): Promise<SummaryRow[]> {
  const split = parseArgument(splitSchema, { groupBy, bucket });
  const selection = await select(store, filter, options.evaluationWindow);
  const groups = await totalsByGroup(store, selection, grouping(split.groupBy, split.bucket));

  const rows: SummaryRow[] = [];
  for (const totals of groups.values()) {
    rows.push(totals.row());
    if (rows.length % ROWS_PER_TURN === 0 || totals.count >= LARGE_ROW) await yieldToHost();
  }
  return rows.sort(groupOrder(split.groupBy));
}
