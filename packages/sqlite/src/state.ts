import { randomUUID } from "node:crypto";
import type { StateChange, StateEntry, Store } from "@spotcheck/core";
import type { Session } from "./session.js";

type StateRow = StateEntry & { value: string };

const SELECT = "SELECT key, value, revision FROM state";

export function readState(db: Session, query: Parameters<Store["readState"]>[0]): StateEntry[] {
  const rows =
    "keys" in query
      ? db.all<StateRow>(
          `${SELECT} WHERE key IN (SELECT value FROM json_each(?))`,
          JSON.stringify(query.keys),
        )
      : // No UTF-8 text holds the byte FF, so this is above every key with the prefix.
        db.all<StateRow>(`${SELECT} WHERE key >= @prefix AND key < @prefix || x'ff'`, query);
  return rows.map((row) => ({ ...row, value: JSON.parse(row.value) }));
}

export function writeState(
  db: Session,
  changes: readonly StateChange[],
  seenResultIds: readonly string[],
): boolean {
  const isCurrent = ({ key, expected }: StateChange): boolean =>
    db.get<StateRow>("SELECT revision FROM state WHERE key = ?", key)?.revision === expected;
  const isUnseen = (id: string): boolean =>
    db.get("SELECT 1 FROM results WHERE id = ? AND seen = 0", id) !== undefined;
  if (!changes.every(isCurrent) || !seenResultIds.every(isUnseen)) return false;

  for (const id of seenResultIds) db.run("UPDATE results SET seen = 1 WHERE id = ?", id);
  for (const { key, value, tenantId = null } of changes) {
    if (value === undefined) {
      db.run("DELETE FROM state WHERE key = ?", key);
      continue;
    }
    db.run(
      `INSERT INTO state VALUES (@key, @revision, @tenantId, @value)
       ON CONFLICT DO UPDATE SET revision = @revision, tenant_id = @tenantId, value = @value`,
      { key, revision: randomUUID(), tenantId, value: JSON.stringify(value) },
    );
  }
  return true;
}
