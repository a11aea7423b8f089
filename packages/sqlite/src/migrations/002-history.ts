const startOf = (time: string, spanMs: number): string =>
  `${time} - (${time} % ${spanMs} + ${spanMs}) % ${spanMs}`;

/** Triggers keep rollups true, so that no writer can forget to. */
const onChange = (name: string, event: string, time: string): string => `
  CREATE TRIGGER ${name} AFTER ${event} ON results BEGIN
    REPLACE INTO changed_spans (start) VALUES (${startOf(time, 300_000)});
    DELETE FROM rollups WHERE span_ms = 300000 AND start = ${startOf(time, 300_000)};
    DELETE FROM rollups WHERE span_ms = 3600000 AND start = ${startOf(time, 3_600_000)};
    DELETE FROM rollups WHERE span_ms = 86400000 AND start = ${startOf(time, 86_400_000)};
  END;`;

export const HISTORY = `
  -- Format 1 let a failure supersede a score or a skip. They change places again.
  WITH swaps AS MATERIALIZED (
    SELECT id AS failure, (
      SELECT max(id) FROM results INDEXED BY results_by_run
      WHERE run_id = failed.run_id AND tenant_id = failed.tenant_id AND judge = failed.judge
        AND status <> 'failed') AS verdict
    FROM results AS failed WHERE status = 'failed' AND score IS NULL AND superseded = 0)
  UPDATE results SET superseded = (status = 'failed')
  WHERE id IN (SELECT failure FROM swaps WHERE verdict IS NOT NULL UNION SELECT verdict FROM swaps);

  CREATE TABLE rollups (
    name TEXT NOT NULL,
    span_ms INTEGER NOT NULL,
    start INTEGER NOT NULL,
    kept_at INTEGER NOT NULL,
    sums TEXT NOT NULL,
    UNIQUE (name, span_ms, start)
  );
  CREATE INDEX rollups_by_span ON rollups (span_ms, start);
  CREATE INDEX rollups_by_age ON rollups (kept_at);

  -- The number of the last change to a result that completed in the five minutes from start.
  CREATE TABLE changed_spans (
    change INTEGER PRIMARY KEY AUTOINCREMENT,
    start INTEGER NOT NULL UNIQUE
  );
  ${onChange("result_added", "INSERT", "new.completed_at")}
  ${onChange("result_superseded", "UPDATE OF superseded", "old.completed_at")}
  ${onChange("result_deleted", "DELETE", "old.completed_at")}

  -- The version of the judge that the job waits for. Null: any.
  ALTER TABLE jobs ADD COLUMN version TEXT;
  DROP INDEX jobs_by_turn;
  CREATE INDEX jobs_by_turn ON jobs (judge, version, tenant_hash, due_at) WHERE ready = 1;

  CREATE INDEX cap_slots_by_age ON cap_slots (minute);
  CREATE INDEX state_of_tenant ON state (tenant_id) WHERE tenant_id IS NOT NULL;

  -- A row covers this many minutes from its first. The tenant '' stands for all tenants together.
  -- The name is new, so that a process of format 1 cannot misread them.
  CREATE TABLE period_counts (
    tenant_id TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    minute INTEGER NOT NULL,
    agent_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (tenant_id, minutes, minute, agent_name, reason)
  ) WITHOUT ROWID;
  INSERT INTO period_counts
  SELECT '', 1, minute, agent_name, reason, sum(count) FROM counts
  GROUP BY minute, agent_name, reason;
  INSERT INTO period_counts
  SELECT tenant_id, 1, minute, agent_name, reason, count FROM counts ORDER BY tenant_id, minute;
  DROP TABLE counts;
  CREATE INDEX period_counts_by_age ON period_counts (minutes, minute);
`;
