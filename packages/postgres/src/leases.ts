import type { ClaimRequest, Job, Release } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { JobAttempt, PgBoss } from "pg-boss";
import { bossJob, type JobData, QUEUE } from "./queue.js";
import type { Sql } from "./sql.js";

interface ClaimedRow {
  lease: string;
  attempt: number;
  data: JobData;
  waitedMs: number;
  now: number;
}

function attemptOf({ lease }: Job): JobAttempt {
  const [id = "", retryCount] = lease.split("/");
  return { id, retryCount: Number(retryCount) };
}

export async function claim(sql: Sql, request: ClaimRequest): Promise<Job[]> {
  // Runs are read by a second statement, since the first can claim jobs newer than its snapshot.
  const claimed = await sql.rows<ClaimedRow>(
    `SELECT job_id || '/' || attempt AS lease, attempt, job_data AS data,
       waited_ms::float8 AS "waitedMs", $own.now_ms()::float8 AS now
     FROM $own.claim($1, $2, $3, $4)`,
    "judges" in request ? request.judges.map((judge) => storeHash(judge)).sort() : null,
    "overdueMs" in request ? Math.ceil(request.overdueMs) : null,
    request.limit,
    Math.ceil(request.leaseMs),
  );
  if (claimed.length === 0) return [];
  const rows = await sql.rows<{ hash: string; probability: number; body: string }>(
    `SELECT replace(run::text, '-', '') AS hash, inclusion_probability AS probability, body
     FROM $own.runs WHERE run = ANY($1)`,
    claimed.map(({ data }) => data.run),
  );
  const runs = new Map(rows.map((row) => [row.hash, row]));
  return claimed.flatMap(({ lease, attempt, data, waitedMs, now }) => {
    const run = runs.get(data.run);
    if (!run) return [];
    return {
      lease,
      run: JSON.parse(run.body),
      judge: data.judge,
      inclusionProbability: run.probability,
      claims: data.claims + attempt + 1,
      ageMs: Math.max(0, now - data.queuedAt),
      waitedMs,
      requeued: data.requeued,
      ...(data.progress !== undefined && { progress: JSON.parse(data.progress) }),
    };
  });
}

/** Takes the job off the queue. Returns false if its lease is stale. */
export async function finish(db: Sql, boss: PgBoss, job: Job): Promise<boolean> {
  return (await boss.deleteJob(QUEUE, attemptOf(job), { db })).affected > 0;
}

/** Replaces the job with one that is due later. */
export async function release(db: Sql, boss: PgBoss, job: Job, given: Release): Promise<boolean> {
  // The lock on the run keeps an erasure from missing the new job.
  const [row] = await db.rows<{ data: JobData; now: number }>(
    `SELECT data, $own.now_ms()::float8 AS now
     FROM $queue.job JOIN $own.runs ON run = (data->>'run')::uuid
     WHERE name = $1 AND id = $2 FOR KEY SHARE OF runs`,
    QUEUE,
    attemptOf(job).id,
  );
  if (!row || !(await finish(db, boss, job))) return false;
  const progress = JSON.stringify(given.progress);
  const data = { ...row.data, claims: job.claims, held: given.held, progress };
  const dueAt = Math.ceil(row.now + given.delayMs);
  await boss.insert(QUEUE, [bossJob(job.run.tenantId, data, dueAt)], { db });
  return true;
}
