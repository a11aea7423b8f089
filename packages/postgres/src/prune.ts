import type { MaintenanceCapability, PruneRequest } from "@spotcheck/core";
import { pruneCounts } from "./counts.js";
import { pruneRollups } from "./history.js";
import type { Sql } from "./sql.js";

const NOT_SPARED = `
  NOT EXISTS (SELECT 1 FROM $own.labels WHERE run = aged.run)
  AND NOT EXISTS (SELECT 1 FROM $own.test_set_entries WHERE run = aged.run)
  AND NOT EXISTS (SELECT 1 FROM $own.jobs WHERE run = aged.run)`;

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

export async function prune(
  sql: Sql,
  { transcriptsBefore, resultsBefore, limit }: PruneRequest,
): ReturnType<MaintenanceCapability["prune"]> {
  const now = await sql.now();
  const more = (await pruneCounts(sql, now, resultsBefore)) || (await pruneRollups(sql, now));
  const transcripts = await deleteOld(sql, "runs", transcriptsBefore, limit);
  const results =
    resultsBefore === undefined ? 0 : await deleteOld(sql, "results", resultsBefore, limit);
  await sql.rows(
    `DELETE FROM $own.cap_slots WHERE ctid = ANY(ARRAY(
       SELECT ctid FROM $own.cap_slots WHERE minute < $1 FOR UPDATE SKIP LOCKED))`,
    Math.floor(now / 60_000) - 60,
  );
  return { transcripts, results, ...(more && { more }) };
}
