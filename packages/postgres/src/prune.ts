import type { PruneRequest } from "@spotcheck/core";
import type { Sql } from "./sql.js";

const NOT_SPARED = `
  NOT EXISTS (SELECT 1 FROM $own.labels WHERE run = aged.run)
  AND NOT EXISTS (SELECT 1 FROM $own.test_set_entries WHERE run = aged.run)
  AND NOT EXISTS (SELECT 1 FROM $queue.job WHERE (data->>'run')::uuid = aged.run)`;

const TABLES = {
  runs: { key: "run", time: "admitted_at" },
  results: { key: "id", time: "judged_at" },
};

async function deleteOld(
  sql: Sql,
  table: keyof typeof TABLES,
  before: number,
  limit: number,
): Promise<number> {
  const { key, time } = TABLES[table];
  const locked = await sql.rows<{ key: string }>(
    `SELECT ${key}::text AS key FROM $own.${table} AS aged WHERE ${time} < $1 AND ${NOT_SPARED}
     ORDER BY ${time} LIMIT $2 FOR UPDATE SKIP LOCKED`,
    Math.ceil(before),
    limit,
  );
  // Looks again, to see any job that was queued just before the locks were taken.
  const deleted = await sql.rows(
    `DELETE FROM $own.${table} AS aged WHERE ${key} = ANY($1) AND ${NOT_SPARED} RETURNING 1`,
    locked.map((row) => row.key),
  );
  return deleted.length;
}

async function deleteMinutes(sql: Sql, table: string, before: number): Promise<void> {
  await sql.rows(
    `DELETE FROM $own.${table} WHERE ctid = ANY(ARRAY(
       SELECT ctid FROM $own.${table} WHERE minute < $1 FOR UPDATE SKIP LOCKED))`,
    Math.floor(before / 60_000),
  );
}

export async function prune(
  sql: Sql,
  { transcriptsBefore, resultsBefore, limit }: PruneRequest,
): Promise<{ transcripts: number; results: number }> {
  const transcripts = await deleteOld(sql, "runs", transcriptsBefore, limit);
  let results = 0;
  if (resultsBefore !== undefined) {
    results = await deleteOld(sql, "results", resultsBefore, limit);
    await deleteMinutes(sql, "counts", resultsBefore);
  }
  await deleteMinutes(sql, "cap_slots", (await sql.now()) - 3_600_000);
  return { transcripts, results };
}
