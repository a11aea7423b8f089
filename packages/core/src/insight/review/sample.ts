import { randomInt } from "node:crypto";
import { z } from "zod";
import { parseArgument } from "../../contracts/arguments.js";
import { yieldToHost } from "../../contracts/clock.js";
import type { Filter } from "../../contracts/result.js";
import type { RunKey } from "../../contracts/run.js";
import type { ReviewCapability } from "../../contracts/store/capabilities.js";
import type { Store } from "../../contracts/store/store.js";
import { select } from "../results/query.js";
import { forEachLatestScore, runKeyOf } from "./scored-runs.js";

/** Far more runs are drawn than wanted, because some will have lost their transcript. */
const POOL_SIZE = 10_000;

const limitSchema = z.lazy(() => z.object({ limit: z.int().min(1).max(1000).default(20) }));

/** Every eligible run has the same chance, whatever its score and however many judges scored it. */
export async function sampleForReview(
  store: Store,
  review: ReviewCapability,
  { limit: wanted, ...filter }: Filter & { limit?: number | undefined },
): Promise<RunKey[]> {
  const { limit } = parseArgument(limitSchema, { limit: wanted });
  const selection = await select(store, filter);
  const labels = await review.labels({ tenantId: selection.tenantId });
  const drawnBefore = new Set(labels.filter(({ random }) => random).map(runKeyOf));

  // The start of a shuffle of all the runs, built as they stream by.
  const pool: RunKey[] = [];
  let eligible = 0;
  await forEachLatestScore(store, selection, runKeyOf, ({ tenantId, runId }) => {
    if (drawnBefore.has(runKeyOf({ tenantId, runId }))) return;
    const place = randomInt(++eligible);
    if (place >= POOL_SIZE) return;
    const displaced = pool[place];
    if (displaced && pool.length < POOL_SIZE) pool.push(displaced);
    pool[place] = { tenantId, runId };
  });

  const sample: RunKey[] = [];
  for (const key of pool) {
    if (await store.getRun(key)) sample.push(key);
    if (sample.length === limit) break;
    await yieldToHost();
  }
  return sample;
}
