import type { QueueRow, RunKey } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { JobInsert, PgBoss } from "pg-boss";
import type { Sql } from "./sql.js";

export const QUEUE = "judge";

/** A pg-boss job's `data`. */
export interface JobData {
  /** The hash of the run's key. */
  readonly run: string;
  readonly judge: string;
  readonly queuedAt: number;
  readonly requeued: boolean;
  /** Claims up to the latest release. pg-boss counts those since. */
  readonly claims: number;
  readonly held?: boolean;
  /** As JSON text. */
  readonly progress?: string;
}

/**
 * A job as pg-boss holds it. `startAfter` is when it is next due, so under a lease it is the
 * lease's end. `priority` is 1 once that time is known to have passed, so that claims never step
 * over waiting jobs. The queue's policy allows one job for each `singletonKey`.
 */
export function bossJob(tenantId: string, data: JobData, dueAt?: number): JobInsert {
  const judge = storeHash(data.judge);
  return {
    data,
    singletonKey: `${data.run}/${judge}`,
    group: { id: storeHash(tenantId), tier: judge },
    priority: dueAt === undefined ? 1 : 0,
    startAfter: new Date(dueAt ?? data.queuedAt),
  };
}

/** Queues jobs in the caller's transaction. Returns how many were not pending already. */
export async function enqueue(
  db: Sql,
  boss: PgBoss,
  jobs: readonly (RunKey & { judge: string })[],
  fields: Pick<JobData, "queuedAt" | "requeued">,
): Promise<number> {
  if (jobs.length === 0) return 0;
  const inserts = jobs.map(({ tenantId, runId, judge }) =>
    bossJob(tenantId, { ...fields, run: storeHash(tenantId, runId), judge, claims: 0 }),
  );
  return (await boss.insert(QUEUE, inserts, { db, returnId: true }))?.length ?? 0;
}

export function queueRows(sql: Sql, tenantId: string | undefined): Promise<QueueRow[]> {
  return sql.rows(
    `SELECT judge,
       count(*) FILTER (WHERE due_ms >= 0)::int AS due,
       count(*) FILTER (WHERE due_ms < 0 AND state = 'active')::int AS leased,
       count(*) FILTER (WHERE due_ms < 0 AND state <> 'active' AND NOT held)::int AS delayed,
       count(*) FILTER (WHERE due_ms < 0 AND state <> 'active' AND held)::int AS held,
       greatest(0, max(due_ms)) AS "oldestDueMs"
     FROM (
       SELECT data->>'judge' AS judge, data @> '{"held":true}' AS held, state,
         (SELECT $own.now_ms()) - round(date_part('epoch', start_after) * 1000) AS due_ms
       FROM $queue.job WHERE $1::text IS NULL OR group_id = $1
     ) AS jobs GROUP BY judge`,
    tenantId === undefined ? null : storeHash(tenantId),
  );
}
