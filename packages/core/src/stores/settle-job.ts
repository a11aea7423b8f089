import type { Result } from "../contracts/result.js";
import type { Job } from "../contracts/store/queue.js";
import type { Store } from "../contracts/store/store.js";

/**
 * Settles a job so that a failure never takes the place of a verdict. A store without the `history`
 * capability supersedes whatever came before, so it is given the standing verdict once more.
 */
export async function settleJob(store: Store, job: Job, result: Result): Promise<boolean> {
  if (store.history || !job.requeued || result.status !== "failed")
    return store.settle(job, result);
  const { tenantId, runId, judge } = result;
  const [standing] = (await store.results({ tenantId, runId, judge, order: "newest", limit: 1 }))
    .items;
  if (!standing || standing.status === "failed") return store.settle(job, result);
  const { id, superseded, ...verdict } = standing;
  return store.settle(job, { ...verdict, rejudged: true });
}
