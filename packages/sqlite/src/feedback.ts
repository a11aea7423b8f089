import type { Feedback, FeedbackCapability } from "@spotcheck/core";
import type { Connection } from "./connection.js";
import { runsJson } from "./jobs.js";
import type { Session } from "./session.js";

const ROWS_AT_ONCE = 250;

/** Deletes some of the feedback that meets a condition. Returns true if there may be more. */
export function deleteFeedback(db: Session, where: string, value: string | number): boolean {
  const { changes } = db.run(
    `DELETE FROM feedback
     WHERE rowid IN (SELECT rowid FROM feedback WHERE ${where} LIMIT ${ROWS_AT_ONCE})`,
    value,
  );
  return changes === ROWS_AT_ONCE;
}

export function sqliteFeedback(file: Connection): FeedbackCapability {
  const read = (sql: string, values: object): Promise<Feedback[]> =>
    file.use((db) => db.all<{ body: string }>(sql, values).map(({ body }) => JSON.parse(body)));

  return {
    async put(feedback) {
      const values = [feedback.tenantId, feedback.runId, feedback.at, JSON.stringify(feedback)];
      await file.write((db) => db.run("REPLACE INTO feedback VALUES (?, ?, ?, ?)", values));
    },
    ofRuns: (runs) =>
      read(
        `SELECT body FROM (SELECT DISTINCT value FROM json_each(@runs)) AS key
         CROSS JOIN feedback ON tenant_id = key.value ->> 0 AND run_id = key.value ->> 1`,
        { runs: runsJson(runs) },
      ),
    list({ tenantId, from = -Infinity, to = Infinity, after, limit }) {
      const last = after ?? { at: Infinity, tenantId: "", runId: "" };
      // SQLite seeks by one upper bound only, so the cursor must be in that one.
      const span = { from, to: Math.min(to, last.at + 1) };
      return read(
        `SELECT body FROM feedback
         WHERE ${tenantId === undefined ? "" : "tenant_id = @tenant AND"} at >= @from AND at < @to
           AND (+at, tenant_id, run_id) < (@at, @tenantId, @runId)
         ORDER BY at DESC, tenant_id DESC, run_id DESC LIMIT +@limit`,
        { ...last, ...span, tenant: tenantId, limit },
      );
    },
  };
}
