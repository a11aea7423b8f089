import type { Job, QueueRow, Release, RunKey } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Connection } from "./connection.js";
import type { Session } from "./session.js";

const HELD_JOB = `
  run = (SELECT id FROM runs WHERE tenant_id = ? AND run_id = ?) AND judge = ? AND lease = ?`;

const heldJob = ({ run, judge, lease }: Job): string[] => [run.tenantId, run.id, judge, lease];

/** Returns false if the run is not stored, or that job is already pending. */
export function enqueue(
  db: Session,
  { tenantId, runId, judge, requeued }: RunKey & { judge: string; requeued: boolean },
  now: number,
): boolean {
  const { changes } = db.run(
    `INSERT OR IGNORE INTO jobs (run, judge, tenant_hash, queued_at, due_at, requeued)
     SELECT id, @judge, @tenantHash, @now, @now, @requeued
     FROM runs WHERE tenant_id = @tenantId AND run_id = @runId`,
    { tenantId, runId, judge, now, tenantHash: storeHash(tenantId), requeued: Number(requeued) },
  );
  return changes > 0;
}

/** Returns false if the lease is stale. */
export function finish(db: Session, job: Job): boolean {
  return db.run(`DELETE FROM jobs WHERE ${HELD_JOB}`, heldJob(job)).changes > 0;
}

export function release(db: Session, job: Job, given: Release, now: number): boolean {
  const { changes } = db.run(
    `UPDATE jobs SET lease = NULL, ready = 0, due_at = ?, waits_as = ?, progress = ?
     WHERE ${HELD_JOB}`,
    Math.ceil(now + given.delayMs),
    given.held ? "held" : "delayed",
    JSON.stringify(given.progress),
    heldJob(job),
  );
  return changes > 0;
}

export function queueRows(
  file: Connection,
  tenantId: string | undefined,
  now: number,
): Promise<QueueRow[]> {
  return file.scan(
    `SELECT judge,
       sum(due_at <= @now) AS due,
       sum(due_at > @now AND waits_as = 'leased') AS leased,
       sum(due_at > @now AND waits_as = 'delayed') AS delayed,
       sum(due_at > @now AND waits_as = 'held') AS held,
       max(0, @now - min(due_at)) AS oldestDueMs
     FROM jobs WHERE @tenant IS NULL OR tenant_hash = @tenant GROUP BY judge`,
    { now, tenant: tenantId === undefined ? null : storeHash(tenantId) },
  );
}
