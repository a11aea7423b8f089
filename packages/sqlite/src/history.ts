import type { HistoryCapability } from "@spotcheck/core";
import type { Connection } from "./connection.js";
import { fromRow, type ResultRow } from "./results.js";
import type { Session } from "./session.js";

/** Core makes a rollup again if it is still wanted. */
const ROLLUP_LIFE_MS = 35 * 86_400_000;
const ROLLUPS_AT_ONCE = 100;
/** A draw picks ids, and misses where results were deleted. */
const TRIES_PER_DRAW = 20;

const STAMP = "SELECT CAST(coalesce(max(change), 0) AS TEXT) AS stamp FROM changed_spans";

const PUT = `
  REPLACE INTO rollups (name, span_ms, start, kept_at, sums)
  SELECT @name, @spanMs, @start, @now, @sums WHERE NOT EXISTS (
    SELECT 1 FROM changed_spans
    WHERE start >= @start AND start < @start + @spanMs AND +change > @stamp)`;

const READ = `
  SELECT start, sums FROM rollups
  WHERE name = @name AND span_ms = @spanMs AND start >= @from AND start < @to
  ORDER BY start DESC LIMIT +@limit`;

const CONVERSATIONS = `
  SELECT results.id, superseded, facts
  FROM (SELECT DISTINCT value ->> 0 AS tenant, value ->> 1 AS conversation FROM json_each(@keys))
    CROSS JOIN results INDEXED BY results_of_conversation
  WHERE facts -> 'conversationId' = conversation AND tenant_id = tenant AND score IS NOT NULL
  LIMIT +@limit`;

const DRAW = `
  WITH RECURSIVE
    ids (low, high) AS (SELECT (SELECT min(id) FROM results), (SELECT max(id) FROM results)),
    draws (try, drawn) AS (
      SELECT 0, NULL UNION ALL
      SELECT try + 1, low + abs(random() % (high - low + 1)) FROM draws, ids
      WHERE try < @count * ${TRIES_PER_DRAW})
  SELECT id, superseded, facts FROM draws CROSS JOIN results ON id = drawn LIMIT +@count`;

/** Deletes some old rollups. Returns true if there may be more. */
export function pruneRollups(db: Session, now: number): boolean {
  const { changes } = db.run(
    `DELETE FROM rollups
     WHERE rowid IN (SELECT rowid FROM rollups WHERE kept_at < ? LIMIT ${ROLLUPS_AT_ONCE})`,
    now - ROLLUP_LIFE_MS,
  );
  return changes === ROLLUPS_AT_ONCE;
}

export function sqliteHistory(file: Connection, now: () => number): HistoryCapability {
  return {
    stamp: () => file.use((db) => (db.get(STAMP) as { stamp: string }).stamp),
    async putRollup(series, { start, sums }, stamp) {
      const rollup = { ...series, start, sums: JSON.stringify(sums), stamp: Number(stamp) };
      await file.write((db) => db.run(PUT, { ...rollup, now: now() }));
    },
    async rollups(series, range) {
      const rows = await file.use((db) =>
        db.all<{ start: number; sums: string }>(READ, { ...series, ...range }),
      );
      return rows.map(({ start, sums }) => ({ start, sums: JSON.parse(sums) }));
    },
    async conversationScores(conversations, limit) {
      const keys = conversations.map((key) => [key.tenantId, JSON.stringify(key.conversationId)]);
      const rows = await file.scan<ResultRow>(CONVERSATIONS, { keys: JSON.stringify(keys), limit });
      return rows.map(fromRow);
    },
    async drawResults(count) {
      const rows = await file.scan<ResultRow>(DRAW, { count });
      return [...new Map(rows.map((row) => [row.id, row])).values()].map(fromRow);
    },
  };
}
