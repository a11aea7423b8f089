import type { Spotcheck } from "../contracts/api.js";
import { yieldToHost } from "../contracts/clock.js";
import { SpotcheckError } from "../contracts/errors.js";
import { versionOf } from "../contracts/judge/judge.js";
import type { StoredResult } from "../contracts/result.js";
import type { RunKey } from "../contracts/run.js";
import type { Runtime } from "../host/runtime.js";
import { scanResults, select } from "../insight/results/query.js";
import { maintenanceOf } from "./capability.js";

const BATCH = 200;

type JobKey = RunKey & { readonly judge: string };

async function isUpToDate({ store, judges }: Runtime, job: JobKey): Promise<boolean> {
  const judge = judges.find(({ name }) => name === job.judge);
  if (!judge) return true;
  const { items } = await store.results({ ...job, order: "newest", limit: 1, brief: true });
  return items[0]?.version === versionOf(judge);
}

export async function rejudge(
  runtime: Runtime,
  request: Parameters<Spotcheck["rejudge"]>[0],
): Promise<{ queued: number }> {
  const { store } = runtime;
  const maintenance = maintenanceOf(store, "Judging again");
  const { judges, outdated, ...filter } = request;
  if ("runId" in filter && !filter.runId) {
    throw new SpotcheckError(
      "invalid-argument",
      "runId is empty or undefined. To choose runs by the rest of the filter, leave the key out.",
    );
  }
  const known = runtime.judges.map(({ name }) => name);
  const unknown = judges?.find((name) => !known.includes(name));
  if (unknown !== undefined || (outdated && known.length === 0)) {
    const problem =
      unknown === undefined ? "outdated needs the judges" : `There is no judge "${unknown}"`;
    throw new SpotcheckError(
      "invalid-argument",
      `${problem}. This instance has: ${known.join(", ") || "none"}.`,
    );
  }

  // All are chosen before any is queued, or a result that arrives meanwhile would be chosen too.
  const chosen = new Map<string, JobKey>();
  const choose = ({ tenantId, runId, judge: own }: StoredResult): void => {
    // A retired judge's job would expire, and that failure would replace its score.
    if (!judges && filter.judge === undefined && known.length > 0 && !known.includes(own)) return;
    for (const judge of judges ?? [own])
      chosen.set(`${tenantId}\0${runId}\0${judge}`, { tenantId, runId, judge });
  };
  for await (const page of scanResults(store, await select(store, filter))) page.forEach(choose);

  const jobs = [...chosen.values()];
  let queued = 0;
  for (let start = 0; start < jobs.length; start += BATCH) {
    const batch: JobKey[] = [];
    for (const job of jobs.slice(start, start + BATCH)) {
      if (!outdated || !(await isUpToDate(runtime, job))) batch.push(job);
    }
    queued += await maintenance.requeue(batch);
    await yieldToHost();
  }
  return { queued };
}
