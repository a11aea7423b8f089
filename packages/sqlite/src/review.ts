import type { ReviewCapability, RunKey } from "@spotcheck/core";
import type { Connection } from "./connection.js";
import type { Session } from "./session.js";

type Table = "labels" | "test_set_entries";

function put(db: Session, table: Table, name: string, item: RunKey): void {
  const values = [item.tenantId, item.runId, name, JSON.stringify(item)];
  db.run(`REPLACE INTO ${table} VALUES (?, ?, ?, ?)`, values);
}

function remove(db: Session, table: Table, name: string, { tenantId, runId }: RunKey): boolean {
  const column = table === "labels" ? "author" : "set_name";
  const sql = `DELETE FROM ${table} WHERE tenant_id = ? AND run_id = ? AND ${column} = ?`;
  return db.run(sql, tenantId, runId, name).changes > 0;
}

function list<Item>(db: Session, table: Table, query: Partial<RunKey> & { set?: string }): Item[] {
  const columns = { tenant_id: query.tenantId, run_id: query.runId, set_name: query.set };
  const given = Object.entries(columns).filter(([, value]) => value !== undefined);
  const rows = db.all<{ body: string }>(
    `SELECT body FROM ${table} WHERE ${given.map(([name]) => `${name} = ?`).join(" AND ") || "TRUE"}`,
    given.map(([, value]) => value),
  );
  return rows.map((row) => JSON.parse(row.body));
}

export function sqliteReview(file: Connection): ReviewCapability {
  return {
    putLabels: (labels) =>
      file.write((db) => {
        for (const label of labels) put(db, "labels", label.author, label);
      }),
    labels: (query) => file.use((db) => list(db, "labels", query)),
    putTestSetEntry: (entry) => file.write((db) => put(db, "test_set_entries", entry.set, entry)),
    testSetEntries: (query) => file.use((db) => list(db, "test_set_entries", query)),
    deleteLabel: (label) => file.write((db) => remove(db, "labels", label.author, label)),
    deleteTestSetEntry: (entry) =>
      file.write((db) => remove(db, "test_set_entries", entry.set, entry)),
  };
}
