import type { PruneRequest, RunKey } from "@spotcheck/core";
import { minuteOf } from "./minute.js";
import { deleteRun } from "./runs.js";
import type { Session } from "./session.js";

const SAME_RUN = "tenant_id = old.tenant_id AND run_id = old.run_id";

const NOT_SPARED = `
  NOT EXISTS (SELECT 1 FROM labels WHERE ${SAME_RUN})
  AND NOT EXISTS (SELECT 1 FROM test_set_entries WHERE ${SAME_RUN})
  AND NOT EXISTS (SELECT 1 FROM jobs WHERE run = (SELECT id FROM runs WHERE ${SAME_RUN}))`;

export function prune(
  db: Session,
  { transcriptsBefore, resultsBefore = -Infinity, limit }: PruneRequest,
  now: number,
): { transcripts: number; results: number } {
  const runs = db.all<RunKey>(
    `SELECT tenant_id AS tenantId, run_id AS runId FROM runs AS old INDEXED BY runs_by_age
     WHERE admitted_at < ? AND ${NOT_SPARED} LIMIT ?`,
    transcriptsBefore,
    limit,
  );
  for (const run of runs) deleteRun(db, run);
  const results = db.run(
    `DELETE FROM results WHERE id IN (
       SELECT id FROM results AS old INDEXED BY results_by_age
       WHERE judged_at < ? AND ${NOT_SPARED} LIMIT ?)`,
    resultsBefore,
    limit,
  );
  db.run("DELETE FROM counts WHERE minute < ?", minuteOf(resultsBefore));
  db.run("DELETE FROM cap_slots WHERE minute < ?", minuteOf(now) - 60);
  return { transcripts: runs.length, results: results.changes };
}
