import type { GroupKey } from "@spotcheck/core";
import { z } from "zod";
import { checkBucket, readTrends } from "../../views/trends.js";
import { type Route, route } from "../route.js";
import { duration, fields, filter, limit } from "../schemas/inputs.js";
import * as output from "../schemas/outputs.js";

const TREND_WINDOW_MS = 24 * 60 * 60 * 1000;

function withWindow<Query extends { from?: number | undefined; window?: number | undefined }>(
  query: Query,
  window: number,
): Query {
  return query.from === undefined ? { window, ...query } : query;
}

export const scoreRoutes: readonly Route[] = [
  route({
    id: "getSummary",
    method: "GET",
    path: "/api/summary",
    summary: "Mean scores with their intervals, over the evaluation window by default",
    input: fields({
      ...filter,
      groupBy: z
        .string()
        .transform((keys) => keys.split(",").map((key) => key.trim()) as GroupKey[])
        .optional()
        .describe('Such as "agentName,metadata.release". Default: tenant, agent, judge, version.'),
      bucket: duration.optional().describe('Also split by time, such as "1h".'),
    }),
    output: output.list(output.summaryRow),
    async handle(view, { groupBy, bucket, ...query }) {
      if (bucket) await checkBucket(view, withWindow(query, view.evaluationWindowMs), bucket);
      return view.summary({ ...query, groupBy, bucket });
    },
  }),
  route({
    id: "getTrends",
    method: "GET",
    path: "/api/trends",
    summary: "Each agent and judge over time, for the last 24 hours by default",
    input: fields({
      ...filter,
      bucket: duration.optional().describe("Default: chosen to suit the results."),
    }),
    output: output.trends,
    handle: (view, { bucket, ...query }) =>
      readTrends(view, withWindow(query, TREND_WINDOW_MS), bucket),
  }),
  route({
    id: "listResults",
    method: "GET",
    path: "/api/results",
    summary: "A page of results, each one judge's on one run",
    input: fields({
      ...filter,
      order: z.enum(["newest", "worst"]).default("newest").describe('"worst" has only scores.'),
      limit: limit(100),
      cursor: z.string().optional().describe("From the previous page."),
    }),
    output: output.page(output.listedResult),
    async handle(view, query) {
      const page = await view.results(query);
      const items = page.items.map((item) => ({ ...item, threshold: view.thresholdOf(item) }));
      return { ...page, items };
    },
  }),
];
