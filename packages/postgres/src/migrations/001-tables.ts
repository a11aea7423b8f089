/**
 * A uuid column holds a `storeHash`, since an index entry is too small for some names. JSON is
 * kept as text, since `jsonb` refuses NUL and lone surrogates. Times are in milliseconds.
 */
export const TABLES = `
  CREATE TABLE $own.spotcheck_format (version integer NOT NULL);
  INSERT INTO $own.spotcheck_format VALUES (0);

  CREATE FUNCTION $own.now_ms() RETURNS bigint LANGUAGE sql STABLE
    AS 'SELECT floor(extract(epoch FROM statement_timestamp()) * 1000)::bigint';

  -- Every run that was ever admitted. It outlives pruning and erasure.
  CREATE TABLE $own.known_runs (run uuid PRIMARY KEY);

  CREATE TABLE $own.runs (
    run uuid PRIMARY KEY,
    tenant uuid NOT NULL,
    admitted_at bigint NOT NULL,
    inclusion_probability float8 NOT NULL,
    body text NOT NULL
  );
  CREATE INDEX runs_of_tenant ON $own.runs (tenant);
  CREATE INDEX runs_by_age ON $own.runs (admitted_at);

  CREATE TABLE $own.cap_slots (
    cap uuid,
    minute bigint,
    taken integer NOT NULL,
    PRIMARY KEY (cap, minute)
  );

  CREATE TABLE $own.results (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run uuid NOT NULL,
    tenant uuid NOT NULL,
    run_id uuid NOT NULL,
    agent uuid NOT NULL,
    judge uuid NOT NULL,
    version uuid NOT NULL,
    status text NOT NULL,
    score float8,
    completed_at bigint NOT NULL,
    judged_at bigint NOT NULL,
    superseded boolean NOT NULL DEFAULT false,
    -- The result, with its long texts apart so that a summary need not read them.
    facts text NOT NULL,
    texts text NOT NULL
  );
  CREATE INDEX results_of_run ON $own.results (run);
  CREATE INDEX results_of_run_id ON $own.results (run_id);
  CREATE INDEX results_by_age ON $own.results (judged_at);
  CREATE INDEX results_newest ON $own.results (completed_at, id);
  CREATE INDEX results_newest_of_tenant ON $own.results (tenant, completed_at, id);
  CREATE INDEX results_newest_of_agent ON $own.results (agent, completed_at, id);
  CREATE INDEX results_newest_of_judge ON $own.results (judge, completed_at, id);
  CREATE INDEX results_newest_unscored ON $own.results (status, completed_at, id)
    WHERE status <> 'scored';
  CREATE INDEX results_worst ON $own.results (score DESC, completed_at, id)
    WHERE score IS NOT NULL;
  CREATE INDEX results_worst_of_tenant
    ON $own.results (tenant, score DESC, completed_at, id) WHERE score IS NOT NULL;
  CREATE INDEX results_worst_of_agent
    ON $own.results (agent, score DESC, completed_at, id) WHERE score IS NOT NULL;
  CREATE INDEX results_worst_of_judge
    ON $own.results (judge, score DESC, completed_at, id) WHERE score IS NOT NULL;

  CREATE TABLE $own.unseen_results (
    id bigint PRIMARY KEY REFERENCES $own.results ON DELETE CASCADE
  );

  CREATE TABLE $own.state (
    hash uuid PRIMARY KEY,
    key text NOT NULL,
    revision uuid NOT NULL,
    tenant uuid,
    value text NOT NULL
  );
  CREATE INDEX state_by_prefix ON $own.state USING spgist (key);

  CREATE TABLE $own.counts (
    minute bigint,
    hash uuid,
    tenant_id text NOT NULL,
    agent_name text NOT NULL,
    reason text NOT NULL,
    count bigint NOT NULL,
    PRIMARY KEY (minute, hash)
  );

  -- The name is that of the label's author, or of the entry's test set.
  CREATE TABLE $own.labels (
    run uuid,
    name uuid,
    tenant uuid NOT NULL,
    run_id uuid NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (run, name)
  );
  CREATE INDEX labels_of_tenant ON $own.labels (tenant);
  CREATE TABLE $own.test_set_entries (LIKE $own.labels INCLUDING ALL);
`;
