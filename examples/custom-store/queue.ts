import { randomUUID } from "node:crypto";
import type { Admission, AdmissionStatus, ClaimRequest, Job } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Query } from "./database.ts";

const HOUR_MS = 3_600_000;

type JobRow = Record<"id" | "probability" | "claims" | "queuedAt" | "dueAt", number> &
  Record<"tenantId" | "judge" | "body", string> & { progress: string | null };

export function admit(query: Query, admission: Admission, now: number): AdmissionStatus {
  const { run, caps, judges, inclusionProbability } = admission;
  const hash = storeHash(run.tenantId, run.id);
  if (query("SELECT 1 FROM runs WHERE hash = ?", hash).length > 0) return "duplicate";

  query("DELETE FROM slots WHERE takenAt <= ?", now - HOUR_MS);
  const taken = (key: string): number => query("SELECT 1 FROM slots WHERE key = ?", key).length;
  if (caps.some(({ key, limit }) => taken(key) >= limit)) return "capped";

  for (const { key } of caps) query("INSERT INTO slots VALUES (?, ?)", key, now);
  const body = JSON.stringify(run);
  query("INSERT INTO runs VALUES (?, ?, ?, ?)", hash, run.tenantId, inclusionProbability, body);
  for (const judge of judges) {
    query(
      "INSERT INTO jobs (hash, judge, queuedAt, dueAt) VALUES (?, ?, ?3, ?3)",
      hash,
      judge,
      now,
    );
  }
  return "admitted";
}

/** Leases the longest-due job of the tenant whose last turn was longest ago. */
export function claimOne(query: Query, request: ClaimRequest, now: number): Job | undefined {
  const judges = JSON.stringify("judges" in request ? request.judges : null);
  const [row] = query<JobRow>(
    `SELECT jobs.*, runs.* FROM jobs JOIN runs USING (hash)
     LEFT JOIN turns ON turns.judges = ?1 AND turns.tenantId = runs.tenantId
     WHERE dueAt <= ?2 AND (?1 = 'null' OR judge IN (SELECT value FROM json_each(?1)))
     ORDER BY turns.id NULLS FIRST, dueAt LIMIT 1`,
    judges,
    "overdueMs" in request ? now - request.overdueMs : now,
  );
  if (!row) return undefined;

  const lease = randomUUID();
  query("REPLACE INTO turns (judges, tenantId) VALUES (?, ?)", judges, row.tenantId);
  query(
    "UPDATE jobs SET lease = ?, dueAt = ?, waitsAs = 'leased', claims = claims + 1 WHERE id = ?",
    lease,
    now + request.leaseMs,
    row.id,
  );
  return {
    lease,
    run: JSON.parse(row.body),
    judge: row.judge,
    inclusionProbability: row.probability,
    claims: row.claims + 1,
    ageMs: now - row.queuedAt,
    waitedMs: now - row.dueAt,
    requeued: false,
    progress: row.progress === null ? undefined : JSON.parse(row.progress),
  };
}
