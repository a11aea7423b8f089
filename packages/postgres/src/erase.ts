import type { MaintenanceCapability } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Connection } from "./connection.js";
import { forgetConversationsOf } from "./conversations.js";
import { eraseCounts } from "./counts.js";
import type { Sql } from "./sql.js";

const TABLES = ["runs", "results", "labels", "test_set_entries"];
const RUNS_AT_ONCE = 500;

/** Returns how many of the runs had anything to delete. */
async function eraseRuns(sql: Sql, tenantId: string, runs: readonly string[]): Promise<number> {
  // In this order, each step waits for the writers that could add to the tables after it.
  await sql.rows("SELECT 1 FROM $own.runs WHERE run = ANY($1) ORDER BY run FOR UPDATE", runs);
  await forgetConversationsOf(sql, tenantId, runs);
  await sql.rows("DELETE FROM $own.feedback WHERE run = ANY($1)", runs);
  await sql.rows(
    "SELECT 1 FROM $own.jobs WHERE run = ANY($1) ORDER BY run, judge_hash FOR UPDATE",
    runs,
  );
  await sql.rows("DELETE FROM $own.jobs WHERE run = ANY($1)", runs);
  const erased = new Set<string>();
  for (const table of TABLES) {
    const text = `DELETE FROM $own.${table} WHERE run = ANY($1) RETURNING run`;
    for (const { run } of await sql.rows<{ run: string }>(text, runs)) erased.add(run);
  }
  return erased.size;
}

async function someRunsOf(sql: Sql, tenantId: string): Promise<string[]> {
  const selects = TABLES.map((table) => `SELECT run FROM $own.${table} WHERE tenant = $1`);
  const rows = await sql.rows<{ run: string }>(
    `${selects.join(" UNION ALL ")} LIMIT ${RUNS_AT_ONCE}`,
    storeHash(tenantId),
  );
  return rows.map(({ run }) => run);
}

export async function erase(
  db: Connection,
  { tenantId, runId }: Parameters<MaintenanceCapability["erase"]>[0],
): Promise<number> {
  if (runId !== undefined)
    return db.write((sql) => eraseRuns(sql, tenantId, [storeHash(tenantId, runId)]));
  let erased = 0;
  for (;;) {
    const runs = await db.read((sql) => someRunsOf(sql, tenantId));
    if (runs.length === 0) break;
    erased += await db.write((sql) => eraseRuns(sql, tenantId, runs));
  }
  await db.write(async (sql) => {
    await eraseCounts(sql, tenantId);
    for (const table of ["state", "feedback"]) {
      await sql.rows(`DELETE FROM $own.${table} WHERE tenant = $1`, storeHash(tenantId));
    }
  });
  return erased;
}
