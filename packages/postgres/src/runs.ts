import type { Admission, AdmissionStatus, JobKey, RecordedRun, RunKey } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import { lockCaps } from "./cap-slots.js";
import { addTurns } from "./conversations.js";
import { enqueue } from "./jobs.js";
import type { Sql } from "./sql.js";

const hashOf = ({ run }: Admission): string => storeHash(run.tenantId, run.id);

/** Records the runs as known, and returns those that were not. A racer for one of them waits. */
async function reserve(sql: Sql, hashes: readonly string[]): Promise<Set<string>> {
  const rows = await sql.rows<{ hash: string }>(
    `INSERT INTO $own.known_runs SELECT unnest($1::uuid[]) ORDER BY 1
     ON CONFLICT DO NOTHING RETURNING replace(run::text, '-', '') AS hash`,
    hashes,
  );
  return new Set(rows.map((row) => row.hash));
}

/** Every batch locks its runs in order and then its caps in order, so batches cannot deadlock. */
export async function admit(
  sql: Sql,
  admissions: readonly Admission[],
): Promise<AdmissionStatus[]> {
  const fresh = await reserve(sql, admissions.map(hashOf));
  if (fresh.size === 0) return admissions.map(() => "duplicate");
  const slots = await lockCaps(
    sql,
    admissions.flatMap(({ caps }) => caps),
  );
  const statuses = admissions.map((admission): AdmissionStatus => {
    const hash = hashOf(admission);
    if (!fresh.has(hash)) return "duplicate";
    if (!slots.take(admission.caps)) return "capped";
    fresh.delete(hash);
    return "admitted";
  });
  if (fresh.size > 0) await sql.rows("DELETE FROM $own.known_runs WHERE run = ANY($1)", [...fresh]);

  const admitted = admissions.filter((_, index) => statuses[index] === "admitted");
  if (admitted.length === 0) return statuses;
  await slots.save();
  await sql.rows(
    `INSERT INTO $own.runs (run, tenant, inclusion_probability, body, admitted_at)
     SELECT *, $5 FROM unnest($1::uuid[], $2::uuid[], $3::float8[], string_to_array($4, E'\\n'))`,
    admitted.map(hashOf),
    admitted.map(({ run }) => storeHash(run.tenantId)),
    admitted.map(({ inclusionProbability }) => inclusionProbability),
    // As JSON Lines, which saves escaping every quote again for an array.
    admitted.map(({ run }) => JSON.stringify(run)).join("\n"),
    slots.now,
  );
  await addTurns(sql, admitted);
  const jobs = admitted.flatMap(({ run, judges }) =>
    judges.map((judge) => ({ tenantId: run.tenantId, runId: run.id, judge })),
  );
  await enqueue(sql, jobs, { requeued: false });
  return statuses;
}

export async function requeue(sql: Sql, jobs: readonly JobKey[]): Promise<number> {
  // The locks keep these runs from being pruned or erased under their new jobs.
  const rows = await sql.rows<{ hash: string }>(
    `SELECT replace(run::text, '-', '') AS hash FROM $own.runs
     WHERE run = ANY($1) ORDER BY run FOR KEY SHARE`,
    jobs.map(({ tenantId, runId }) => storeHash(tenantId, runId)),
  );
  const stored = new Set(rows.map((row) => row.hash));
  const possible = jobs.filter(({ tenantId, runId }) => stored.has(storeHash(tenantId, runId)));
  return enqueue(sql, possible, { requeued: true });
}

export async function getRun(sql: Sql, key: RunKey): Promise<RecordedRun | undefined> {
  const [row] = await sql.rows<{ body: string }>(
    "SELECT body FROM $own.runs WHERE run = $1",
    storeHash(key.tenantId, key.runId),
  );
  return row && JSON.parse(row.body);
}
