import { DatabaseSync, type SQLInputValue } from "node:sqlite";

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS runs (hash TEXT PRIMARY KEY, tenantId TEXT, probability, body);
  CREATE TABLE IF NOT EXISTS slots (key TEXT, takenAt);
  CREATE TABLE IF NOT EXISTS jobs (id INTEGER PRIMARY KEY, hash TEXT, judge TEXT, queuedAt, dueAt,
    waitsAs, claims DEFAULT 0, lease, progress);
  CREATE TABLE IF NOT EXISTS turns (id INTEGER PRIMARY KEY AUTOINCREMENT, judges, tenantId,
    UNIQUE (judges, tenantId));
  CREATE TABLE IF NOT EXISTS results (id INTEGER PRIMARY KEY AUTOINCREMENT, seen DEFAULT 0, body,
    completedAt AS (body ->> 'completedAt'), score AS (body ->> 'score'));
  CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, revision, value);
  CREATE TABLE IF NOT EXISTS counts (minuteStart, tenantId, agentName, reason, count);
  PRAGMA user_version = 1`;

/** Runs a statement, and returns its rows. Undefined is sent as NULL. */
export type Query = <Row>(sql: string, ...values: (SQLInputValue | undefined)[]) => Row[];

/** A file that is opened on first use. Each call of `atomically` has it to itself. */
export function database(path: string) {
  let db: DatabaseSync | undefined;
  return {
    async atomically<Answer>(work: (query: Query) => Answer): Promise<Answer> {
      if (!db) {
        db = new DatabaseSync(path, { timeout: 5000 });
        db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${SCHEMA}`);
      }
      const open = db;
      const query: Query = <Row>(sql: string, ...values: (SQLInputValue | undefined)[]) =>
        open
          .prepare(sql)
          .all(...values.map((value) => value ?? null))
          .map((row) => ({ ...row }) as Row);
      open.exec("BEGIN IMMEDIATE");
      try {
        const answer = work(query);
        open.exec("COMMIT");
        return answer;
      } finally {
        if (open.isTransaction) open.exec("ROLLBACK");
      }
    },
    async close(): Promise<void> {
      db?.close();
      db = undefined;
    },
  };
}
