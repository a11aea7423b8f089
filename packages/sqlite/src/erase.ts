import type { MaintenanceCapability, RunKey } from "@spotcheck/core";
import type { Connection } from "./connection.js";
import { eraseCounts } from "./counts.js";
import { deleteRun } from "./runs.js";
import type { Session } from "./session.js";

const RUNS_AT_ONCE = 100;

function eraseRun(db: Session, key: RunKey): boolean {
  let rows = Number(deleteRun(db, key));
  for (const table of ["results INDEXED BY results_by_run", "labels", "test_set_entries"]) {
    rows += db.run(
      `DELETE FROM ${table} WHERE tenant_id = @tenantId AND run_id = @runId`,
      key,
    ).changes;
  }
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
  } else {
    erased = Number(await file.write((db) => eraseRun(db, { tenantId, runId })));
  }
  await file.rewrite();
  return erased;
}
