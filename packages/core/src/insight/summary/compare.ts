import { z } from "zod";
import { parseArgument } from "../../contracts/arguments.js";
import { SpotcheckError } from "../../contracts/errors.js";
import { withoutUndefined } from "../../contracts/json.js";
import type { Filter } from "../../contracts/result.js";
import type { CompareRequest, Comparison, Interval } from "../../contracts/summary.js";
import type { Needs } from "../../host/runtime.js";
import { select } from "../results/query.js";
import { difference } from "../statistics/difference.js";
import { ScoreTally } from "../statistics/score-tally.js";
import { type Group, groupBySchema, grouping, groupOrder, valueAt } from "./grouping.js";
import { totalsByGroup } from "./totals-by-group.js";

const sideSchema = z.looseObject({}, 'must be a filter, such as { metadata: { release: "2.1" } }');
const requestSchema = z.lazy(() =>
  z.object({
    baseline: sideSchema,
    candidate: sideSchema,
    groupBy: groupBySchema.default(["agentName", "judge", "version"]),
  }),
);

/** A side may set its own times, but may not reach past the shared tenant, agent or judge. */
function narrow(shared: Filter, side: Filter): Filter {
  for (const field of ["tenantId", "agentName", "judge", "version", "origin"] as const) {
    if (shared[field] !== undefined && (side[field] ?? shared[field]) !== shared[field]) {
      const message = `${field} is set for both sides, and differently for one. Set it in one place.`;
      throw new SpotcheckError("invalid-argument", message);
    }
  }
  const hasOwnStart = side.from !== undefined || side.window !== undefined;
  return {
    ...shared,
    ...(hasOwnStart && { from: undefined, window: undefined }),
    ...withoutUndefined(side),
    ...(shared.metadata && side.metadata && { metadata: { ...shared.metadata, ...side.metadata } }),
    ...(shared.facets && side.facets && { facets: { ...shared.facets, ...side.facets } }),
  };
}

function verdictOf(interval: Interval | undefined): Comparison["verdict"] {
  if (interval && interval.low > 0) return "better";
  return interval && interval.high < 0 ? "worse" : "inconclusive";
}

function comparison(
  group: Group,
  baseline = new ScoreTally(),
  candidate = new ScoreTally(),
): Comparison {
  const [before, after] = [baseline.estimate(), candidate.estimate()];
  const change = before && after ? difference(after, before) : undefined;
  return {
    ...group,
    baseline: { scored: baseline.count, mean: null, interval: null, ...before },
    candidate: { scored: candidate.count, mean: null, interval: null, ...after },
    difference: change?.mean ?? null,
    interval: change?.interval ?? null,
    verdict: verdictOf(change?.interval),
  };
}

/** With no times set, a side covers everything stored. */
export async function compare(
  { store }: Needs<"store">,
  request: CompareRequest,
): Promise<Comparison[]> {
  const { groupBy } = parseArgument(requestSchema, request);
  const { baseline, candidate, groupBy: _, ...shared } = request;
  const first = await select(store, narrow(shared, baseline));
  const second = await select(store, narrow(shared, candidate));
  if (first.judge !== second.judge) {
    const message = "Scores of different judges cannot be compared. Give both sides one judge.";
    throw new SpotcheckError("invalid-argument", message);
  }

  // Splitting by what tells the sides apart would leave each row with one side only.
  const keys = groupBy.filter((key) => valueAt(first, key) === valueAt(second, key));
  const before = await totalsByGroup(store, first, grouping(keys));
  const after = await totalsByGroup(store, second, grouping(keys));
  return [...new Map([...before, ...after])]
    .map(([key, { group }]) => comparison(group, before.get(key)?.scores, after.get(key)?.scores))
    .sort(groupOrder(keys));
}
