import type { Cap } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Sql } from "./sql.js";

/** The slots of some caps, which stay locked until the transaction ends. */
export interface CapSlots {
  /** Read once the locks were held. */
  readonly now: number;
  /** Takes a slot under every cap, or under none. */
  take(caps: readonly Cap[]): boolean;
  /** Stores the slots that were taken. */
  save(): Promise<void>;
}

export async function lockCaps(sql: Sql, all: readonly Cap[]): Promise<CapSlots> {
  const keys = [...new Set(all.map((cap) => cap.key))];
  const hashes = keys.map((key) => storeHash(key));
  await sql.lock("caps", hashes);
  const [found] = await sql.rows<{ now: number; taken: number[] }>(
    `SELECT $own.now_ms()::float8 AS now, ARRAY(
       SELECT (SELECT coalesce(sum(taken), 0)::float8 FROM $own.cap_slots
               WHERE cap = hash AND minute >= $own.now_ms() / 60000 - 60)
       FROM unnest($1::uuid[]) AS hash) AS taken`,
    hashes,
  );
  const now = Number(found?.now);
  const before = new Map(keys.map((key, index) => [key, found?.taken[index] ?? 0]));
  const added = new Map<string, number>();
  const taken = (key: string): number => (before.get(key) ?? 0) + (added.get(key) ?? 0);

  return {
    now,
    take(caps) {
      if (caps.some(({ key, limit }) => taken(key) >= limit)) return false;
      for (const key of new Set(caps.map((cap) => cap.key))) {
        added.set(key, (added.get(key) ?? 0) + 1);
      }
      return true;
    },
    async save() {
      if (added.size === 0) return;
      await sql.rows(
        `WITH expired AS (
           DELETE FROM $own.cap_slots WHERE cap = ANY($1::uuid[]) AND minute < $3::bigint - 60)
         INSERT INTO $own.cap_slots (cap, taken, minute) SELECT *, $3 FROM unnest($1, $2::int[])
         ON CONFLICT (cap, minute) DO UPDATE SET taken = cap_slots.taken + excluded.taken`,
        [...added.keys()].map((key) => storeHash(key)),
        [...added.values()],
        Math.floor(now / 60_000),
      );
    },
  };
}
