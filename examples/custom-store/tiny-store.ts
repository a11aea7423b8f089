// The required part of a Store, on Node's built-in SQLite. It is written to be read and ported,
// so it has no indexes and waits for locks on the event loop. In production, use @spotcheck/sqlite.
import { randomUUID } from "node:crypto";
import type { Clock, Job, StateEntry, Store } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import { database } from "./database.ts";
import { admit, claimOne } from "./queue.ts";
import { fromRow, type ResultRow, resultPage } from "./results.ts";

export function tinyStore(path: string, clock: Pick<Clock, "now"> = Date): Store {
  const { atomically, close } = database(path);
  return {
    close,
    now: async () => clock.now(),

    admit: (admissions) =>
      atomically((query) => admissions.map((each) => admit(query, each, clock.now()))),

    getRun: ({ tenantId, runId }) =>
      atomically((query) => {
        const hash = storeHash(tenantId, runId);
        const [row] = query<{ body: string }>("SELECT body FROM runs WHERE hash = ?", hash);
        return row && JSON.parse(row.body);
      }),

    claim: (request) =>
      atomically((query) => {
        const jobs: Job[] = [];
        while (jobs.length < request.limit) {
          const job = claimOne(query, request, clock.now());
          if (!job) break;
          jobs.push(job);
        }
        return jobs;
      }),

    settle: ({ lease }, result) =>
      atomically((query) => {
        const held = query("DELETE FROM jobs WHERE lease = ? RETURNING id", lease).length > 0;
        if (held) query("INSERT INTO results (body) VALUES (?)", JSON.stringify(result));
        return held;
      }),

    release: ({ lease }, { delayMs, held, progress }) =>
      atomically((query) => {
        const released = query(
          `UPDATE jobs SET lease = NULL, dueAt = ?, waitsAs = ?, progress = ?
           WHERE lease = ? RETURNING id`,
          Math.ceil(clock.now() + delayMs),
          held ? "held" : "delayed",
          JSON.stringify(progress),
          lease,
        );
        return released.length > 0;
      }),

    queue: (filter) =>
      atomically((query) =>
        query(
          `SELECT judge, sum(dueAt <= ?1) AS due, max(0, ?1 - min(dueAt)) AS oldestDueMs,
             sum(dueAt > ?1 AND waitsAs = 'leased') AS leased,
             sum(dueAt > ?1 AND waitsAs = 'delayed') AS delayed,
             sum(dueAt > ?1 AND waitsAs = 'held') AS held
           FROM jobs JOIN runs USING (hash) WHERE ?2 IS NULL OR tenantId = ?2 GROUP BY judge`,
          clock.now(),
          filter?.tenantId,
        ),
      ),

    results: (wanted) => atomically((query) => resultPage(query, wanted)),

    unseenResults: (limit) =>
      atomically((query) => {
        const sql = "SELECT id, body FROM results WHERE NOT seen ORDER BY id LIMIT ?";
        return query<ResultRow>(sql, limit).map(fromRow);
      }),

    readState: (wanted) =>
      atomically((query) =>
        query<StateEntry & { value: string }>("SELECT * FROM state")
          .filter(({ key }) =>
            "keys" in wanted ? wanted.keys.includes(key) : key.startsWith(wanted.prefix),
          )
          .map((entry) => ({ ...entry, value: JSON.parse(entry.value) })),
      ),

    writeState: (changes, seenIds = []) =>
      atomically((query) => {
        const revisionOf = (key: string): string | undefined =>
          query<StateEntry>("SELECT revision FROM state WHERE key = ?", key)[0]?.revision;
        const isUnseen = (id: string): boolean =>
          query("SELECT 1 FROM results WHERE id = ? AND NOT seen", id).length > 0;
        if (changes.some(({ key, expected }) => revisionOf(key) !== expected)) return false;
        if (!seenIds.every(isUnseen)) return false;

        for (const id of seenIds) query("UPDATE results SET seen = 1 WHERE id = ?", id);
        for (const { key, value } of changes) {
          if (value === undefined) query("DELETE FROM state WHERE key = ?", key);
          else
            query("REPLACE INTO state VALUES (?, ?, ?)", key, randomUUID(), JSON.stringify(value));
        }
        return true;
      }),

    addCounts: (counts) =>
      atomically((query) => {
        const start = Math.floor(clock.now() / 60_000) * 60_000;
        for (const { tenantId, agentName, reason, count } of counts) {
          query(
            "INSERT INTO counts VALUES (?, ?, ?, ?, ?)",
            start,
            tenantId,
            agentName,
            reason,
            count,
          );
        }
      }),

    counts: ({ tenantId, from = -Infinity, to = Infinity }) =>
      atomically((query) =>
        query(
          `SELECT tenantId, agentName, reason, sum(count) AS count FROM counts
           WHERE (?1 IS NULL OR tenantId = ?1) AND minuteStart + 60000 > ?2 AND minuteStart < ?3
           GROUP BY tenantId, agentName, reason`,
          tenantId,
          from,
          to,
        ),
      ),
  };
}
