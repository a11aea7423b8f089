export const HISTORY = `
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
