/** Under a new name, so that a process of format 1 can neither misread them nor add to them. */
export const COUNTS = `
  -- A row covers this many minutes from its first. The tenant '' stands for all tenants together.
  CREATE TABLE $own.period_counts (
    tenant uuid NOT NULL,
    minutes integer NOT NULL,
    minute bigint NOT NULL,
    -- The hash of the agent and the reason.
    series uuid NOT NULL,
    tenant_id text NOT NULL,
    agent_name text NOT NULL,
    reason text NOT NULL,
    count bigint NOT NULL
  );

  LOCK TABLE $own.counts;
  INSERT INTO $own.period_counts
  SELECT encode(substr(sha256(convert_to(coalesce(tenant_id, ''), 'UTF8')), 1, 16), 'hex')::uuid,
    1, minute,
    encode(substr(sha256(
      convert_to(agent_name, 'UTF8') || '\\x00'::bytea || convert_to(reason, 'UTF8')
    ), 1, 16), 'hex')::uuid,
    coalesce(tenant_id, ''), agent_name, reason, sum(count)
  FROM $own.counts GROUP BY minute, agent_name, reason, ROLLUP (tenant_id);
  DROP TABLE $own.counts;

  ALTER TABLE $own.period_counts ADD PRIMARY KEY (tenant, minutes, minute, series);
  CREATE INDEX period_counts_by_age ON $own.period_counts (minutes, minute);
`;
