import type { Status, StatusFilter } from "../contracts/status.js";
import { select } from "../insight/results/query.js";
import { totalByReason } from "../intake/admission/counters.js";
import type { Fates } from "../intake/admission/fates.js";
import type { Budgets } from "../judging/spending/budgets.js";
import { type DrainParts, pendingIn } from "./drain.js";

export interface StatusParts extends DrainParts {
  readonly fates: Fates;
  readonly budgets: Budgets;
}

export async function readStatus(parts: StatusParts, filter: StatusFilter): Promise<Status> {
  const { runtime, fates, budgets, health, intake, worker, housekeeping } = parts;
  const { store, options } = runtime;
  const { tenantId, agentName, from, to } = await select(store, filter, options.evaluationWindow);

  await housekeeping.writeCounts();
  const stored = await store.counts({ tenantId, from, to });
  const counts = [...stored, ...(to === undefined ? fates.counters.unwritten() : [])].filter(
    (row) =>
      row.tenantId === (tenantId ?? row.tenantId) && row.agentName === (agentName ?? row.agentName),
  );
  const queue = await store.queue({ tenantId });

  return {
    pending: pendingIn(queue),
    queue,
    counts: totalByReason(counts),
    budgets: await budgets.uses(tenantId),
    pauses: await health.pauses(),
    ...(tenantId === undefined && {
      instance: {
        counts: fates.counters.totals(),
        buffered: intake.buffered,
        judging: worker.judging,
      },
    }),
  };
}
