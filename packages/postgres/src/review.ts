import type { ReviewCapability, RunKey } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import { Conditions } from "./conditions.js";
import type { Connection } from "./connection.js";
import type { Sql } from "./sql.js";

type Table = "labels" | "test_set_entries";

/** Each item replaces its run's item of the same name. */
async function put(sql: Sql, table: Table, items: readonly [string, RunKey][]): Promise<void> {
  const rows = items.map(([name, item], position) => ({
    run: storeHash(item.tenantId, item.runId),
    name: storeHash(name),
    tenant: storeHash(item.tenantId),
    run_id: storeHash(item.runId),
    body: JSON.stringify(item),
    position,
  }));
  await sql.rows(
    `INSERT INTO $own.${table} (run, name, tenant, run_id, body)
     SELECT DISTINCT ON (run, name) run, name, tenant, run_id, body FROM json_to_recordset($1)
       AS given (run uuid, name uuid, tenant uuid, run_id uuid, body text, position int)
     ORDER BY run, name, position DESC
     ON CONFLICT (run, name) DO UPDATE SET body = excluded.body`,
    JSON.stringify(rows),
  );
}

async function remove(sql: Sql, table: Table, name: string, key: RunKey): Promise<boolean> {
  const deleted = await sql.rows(
    `DELETE FROM $own.${table} WHERE run = $1 AND name = $2 RETURNING 1`,
    storeHash(key.tenantId, key.runId),
    storeHash(name),
  );
  return deleted.length > 0;
}

async function list<Item>(
  sql: Sql,
  table: Table,
  { tenantId, runId, set }: Partial<RunKey> & { set?: string },
): Promise<Item[]> {
  const where = new Conditions().ofRun(tenantId, runId).hashed("name", set);
  const rows = await sql.rows<{ body: string }>(
    `SELECT body FROM $own.${table} WHERE ${where}`,
    ...where.values,
  );
  return rows.map(({ body }) => JSON.parse(body));
}

export function postgresReview(db: Connection): ReviewCapability {
  return {
    putLabels(labels) {
      const named = labels.map((label): [string, RunKey] => [label.author, label]);
      return db.write((sql) => put(sql, "labels", named));
    },
    labels: (query) => db.read((sql) => list(sql, "labels", query)),
    putTestSetEntry: (entry) =>
      db.write((sql) => put(sql, "test_set_entries", [[entry.set, entry]])),
    testSetEntries: (query) => db.read((sql) => list(sql, "test_set_entries", query)),
    deleteLabel: (label) => db.write((sql) => remove(sql, "labels", label.author, label)),
    deleteTestSetEntry: (entry) =>
      db.write((sql) => remove(sql, "test_set_entries", entry.set, entry)),
  };
}
