import type { MaintenanceCapability, PruneRequest } from "@spotcheck/core";
import type { Connection } from "./connection.js";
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

/** For each table, the age up to which earlier batches found only rows that are spared. */
type Progress = Partial<Record<keyof typeof TABLES, number>>;
type Prune = MaintenanceCapability["prune"];

async function deleteOld(
  sql: Sql,
  table: keyof typeof TABLES,
  { before, limit }: { before: number | undefined; limit: number },
  progress: Progress,
): Promise<number> {
  if (before === undefined) return 0;
  const { key, time } = TABLES[table];
  const locked = await sql.rows<{ key: string; age: number }>(
    `SELECT ${key}::text AS key, ${time}::float8 AS age FROM $own.${table} AS aged
     WHERE ${time} >= $1 AND ${time} < $2 AND ${NOT_SPARED}
     ORDER BY ${time} LIMIT $3 FOR UPDATE SKIP LOCKED`,
    progress[table] ?? Number.MIN_SAFE_INTEGER,
    Math.ceil(before),
    limit,
  );
  progress[table] = locked[limit - 1]?.age ?? Math.ceil(before);
  // Looks again, to see any job that was queued just before the locks were taken.
  const deleted = await sql.rows<{ run: string }>(
    `DELETE FROM $own.${table} AS aged WHERE ${key} = ANY($1) AND ${NOT_SPARED} RETURNING run`,
    locked.map((row) => row.key),
  );
  if (table === "runs") {
    const runs = deleted.map(({ run }) => run);
    await sql.rows("DELETE FROM $own.conversation_runs WHERE run = ANY($1)", runs);
  }
  return deleted.length;
}

async function pruneBatch(
  sql: Sql,
  { transcriptsBefore, resultsBefore, limit }: PruneRequest,
  progress: Progress,
): ReturnType<Prune> {
  const now = await sql.now();
  const more = [
    await pruneCounts(sql, now, resultsBefore),
    await pruneRollups(sql, now),
    await sql.deleteSome("cap_slots", "minute < $1", Math.floor(now / 60_000) - 60),
    await sql.deleteSome("feedback", "at < $1", transcriptsBefore),
  ].includes(true);
  const transcripts = await deleteOld(sql, "runs", { before: transcriptsBefore, limit }, progress);
  const results = await deleteOld(sql, "results", { before: resultsBefore, limit }, progress);
  return { transcripts, results, ...(more && { more }) };
}

/** Each call goes on where the last one stopped. Only a search from the start says that all is done. */
export function pruner(db: Connection): Prune {
  let resumed: Progress | undefined;
  return async function prune(request): ReturnType<Prune> {
    const [progress, isFresh] = [resumed ?? {}, !resumed];
    const answer = await db.write((sql) => pruneBatch(sql, request, progress));
    resumed = answer.transcripts + answer.results > 0 || answer.more ? progress : undefined;
    return resumed || isFresh ? answer : prune(request);
  };
}
