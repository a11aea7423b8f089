import type { MaintenanceCapability, PruneRequest, RunKey } from "@spotcheck/core";
import type { Connection } from "./connection.js";
import { pruneCounts } from "./counts.js";
import { pruneRollups } from "./history.js";
import { minuteOf } from "./minute.js";
import { deleteRun } from "./runs.js";
import type { Session } from "./session.js";

const SLOTS_AT_ONCE = 500;
const SAME_RUN = "tenant_id = old.tenant_id AND run_id = old.run_id";

const NOT_SPARED = `
  NOT EXISTS (SELECT 1 FROM labels WHERE ${SAME_RUN})
  AND NOT EXISTS (SELECT 1 FROM test_set_entries WHERE ${SAME_RUN})
  AND NOT EXISTS (SELECT 1 FROM jobs WHERE run = (SELECT id FROM runs WHERE ${SAME_RUN}))`;

const AGES = { runs: "admitted_at", results: "judged_at" };
type Table = keyof typeof AGES;

/** The ids of some rows that may go, as JSON. Finding them may step over any number of spared ones. */
async function findOld(
  file: Connection,
  table: Table,
  before: number,
  limit: number,
): Promise<string> {
  const rows = await file.scan<{ id: number }>(
    `SELECT id FROM ${table} AS old INDEXED BY ${table}_by_age
     WHERE ${AGES[table]} < @before AND ${NOT_SPARED} LIMIT @limit`,
    { before, limit },
  );
  return JSON.stringify(rows.map(({ id }) => id));
}

/** Looks again under the write lock, since a job or a label may have come meanwhile. */
const stillOld = (table: Table): string => `
  ${table} AS old NOT INDEXED
  WHERE id IN (SELECT value FROM json_each(?)) AND ${AGES[table]} < ? AND ${NOT_SPARED}`;

function pruneSlots(db: Session, now: number): boolean {
  const { changes } = db.run(
    `DELETE FROM cap_slots WHERE (key_hash, minute) IN (
       SELECT key_hash, minute FROM cap_slots WHERE minute < ? LIMIT ${SLOTS_AT_ONCE})`,
    minuteOf(now) - 60,
  );
  return changes === SLOTS_AT_ONCE;
}

/** Each kind of row goes in a turn of its own, so that the host waits for one batch at most. */
export async function prune(
  file: Connection,
  { transcriptsBefore, resultsBefore = -Infinity, limit }: PruneRequest,
  now: number,
): ReturnType<MaintenanceCapability["prune"]> {
  const oldRuns = await findOld(file, "runs", transcriptsBefore, limit);
  const transcripts = await file.write((db) => {
    const sql = `SELECT tenant_id AS tenantId, run_id AS runId FROM ${stillOld("runs")}`;
    return db.all<RunKey>(sql, oldRuns, transcriptsBefore).filter((run) => deleteRun(db, run))
      .length;
  });
  const oldResults = await findOld(file, "results", resultsBefore, limit);
  const results = await file.write(
    (db) => db.run(`DELETE FROM ${stillOld("results")}`, oldResults, resultsBefore).changes,
  );
  const more = await file.write(
    (db) => pruneSlots(db, now) || pruneRollups(db, now) || pruneCounts(db, now, resultsBefore),
  );
  return { transcripts, results, ...(more && { more }) };
}
