import type { MaintenanceCapability, RunKey } from "@spotcheck/core";
import type { Connection } from "./connection.js";
import { conversationOf, forgetConversation } from "./conversations.js";
import { eraseCounts } from "./counts.js";
import { deleteFeedback } from "./feedback.js";
import { deleteRun } from "./runs.js";
import type { Session } from "./session.js";

const RUNS_AT_ONCE = 100;

const OF_RUN = "WHERE tenant_id = @tenantId AND run_id = @runId";

function eraseRun(db: Session, key: RunKey): boolean {
  const conversation = conversationOf(db, key);
  let rows = Number(deleteRun(db, key));
  for (const table of ["results INDEXED BY results_by_run", "labels", "test_set_entries"]) {
    rows += db.run(`DELETE FROM ${table} ${OF_RUN}`, key).changes;
  }
  db.run(`DELETE FROM feedback ${OF_RUN}`, key);
  if (conversation) forgetConversation(db, key.tenantId, conversation);
  return rows > 0;
}

/** Erases some of a tenant's runs or, once there are none, its state. */
function eraseSome(db: Session, tenantId: string): number {
  const selects = ["runs", "results", "labels", "test_set_entries"].map(
    (table) => `SELECT run_id AS runId FROM ${table} WHERE tenant_id = @tenantId`,
  );
  const runs = db.all<{ runId: string }>(`${selects.join(" UNION ALL ")} LIMIT ${RUNS_AT_ONCE}`, {
    tenantId,
  });
  if (runs.length === 0) db.run("DELETE FROM state WHERE tenant_id = ?", tenantId);
  return runs.filter(({ runId }) => eraseRun(db, { tenantId, runId })).length;
}

export async function erase(
  file: Connection,
  { tenantId, runId }: Parameters<MaintenanceCapability["erase"]>[0],
): Promise<number> {
  let erased = 0;
  if (runId === undefined) {
    for (let some = 1; some > 0; erased += some) {
      some = await file.write((db) => eraseSome(db, tenantId));
    }
    while (await file.write((db) => eraseCounts(db, tenantId)));
    while (await file.write((db) => deleteFeedback(db, "tenant_id = ?", tenantId)));
  } else {
    erased = Number(await file.write((db) => eraseRun(db, { tenantId, runId })));
  }
  await file.rewrite();
  return erased;
}
