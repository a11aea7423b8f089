export const TABLES = `
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    tenant_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    admitted_at INTEGER NOT NULL,
    inclusion_probability REAL NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (tenant_id, run_id)
  );
  CREATE INDEX runs_by_age ON runs (admitted_at);

  -- Pruned and erased runs, which stay duplicates.
  CREATE TABLE deleted_runs (hash TEXT PRIMARY KEY) WITHOUT ROWID;

  CREATE TABLE cap_slots (
    key_hash TEXT NOT NULL,
    minute INTEGER NOT NULL,
    taken INTEGER NOT NULL,
    PRIMARY KEY (key_hash, minute)
  ) WITHOUT ROWID;

  CREATE TABLE jobs (
    run INTEGER NOT NULL,
    judge TEXT NOT NULL,
    tenant_hash TEXT NOT NULL,
    queued_at INTEGER NOT NULL,
    requeued INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    -- What the job counts as until due_at: leased, delayed or held.
    waits_as TEXT NOT NULL DEFAULT 'delayed',
    -- 1 once due_at is known to have passed, so that claims never step over waiting jobs.
    ready INTEGER NOT NULL DEFAULT 1,
    claims INTEGER NOT NULL DEFAULT 0,
    lease TEXT,
    progress TEXT,
    PRIMARY KEY (run, judge)
  ) WITHOUT ROWID;
  CREATE INDEX jobs_by_turn ON jobs (judge, tenant_hash, due_at) WHERE ready = 1;
  CREATE INDEX jobs_by_time ON jobs (ready, due_at);

  -- For each set of judges that is claimed together, the tenant that had the last turn.
  CREATE TABLE turns (judges_hash TEXT PRIMARY KEY, tenant_hash TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    agent_name TEXT NOT NULL,
    judge TEXT NOT NULL,
    version TEXT NOT NULL,
    status TEXT NOT NULL,
    score REAL,
    completed_at INTEGER NOT NULL,
    judged_at INTEGER NOT NULL,
    superseded INTEGER NOT NULL DEFAULT 0,
    seen INTEGER NOT NULL DEFAULT 0,
    -- The result as JSON, with its long texts apart so that a summary need not read them.
    facts TEXT NOT NULL,
    texts TEXT NOT NULL
  );
  CREATE INDEX results_by_run ON results (run_id, tenant_id);
  CREATE INDEX results_by_age ON results (judged_at);
  CREATE INDEX results_unseen ON results (id) WHERE seen = 0;
  CREATE INDEX results_newest ON results (completed_at);
  CREATE INDEX results_newest_of_tenant ON results (tenant_id, completed_at);
  CREATE INDEX results_newest_of_agent ON results (agent_name, completed_at);
  CREATE INDEX results_newest_of_judge ON results (judge, completed_at);
  CREATE INDEX results_newest_unscored ON results (status, completed_at) WHERE score IS NULL;
  CREATE INDEX results_worst ON results (score DESC, completed_at) WHERE score IS NOT NULL;
  CREATE INDEX results_worst_of_tenant ON results (tenant_id, score DESC, completed_at)
    WHERE score IS NOT NULL;
  CREATE INDEX results_worst_of_agent ON results (agent_name, score DESC, completed_at)
    WHERE score IS NOT NULL;
  CREATE INDEX results_worst_of_judge ON results (judge, score DESC, completed_at)
    WHERE score IS NOT NULL;

  CREATE TABLE state (
    key TEXT PRIMARY KEY,
    revision TEXT NOT NULL,
    tenant_id TEXT,
    value TEXT NOT NULL
  );

  CREATE TABLE counts (
    minute INTEGER NOT NULL,
    tenant_id TEXT NOT NULL,
    agent_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (minute, tenant_id, agent_name, reason)
  ) WITHOUT ROWID;

  CREATE TABLE labels (
    tenant_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    author TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant_id, run_id, author)
  );

  CREATE TABLE test_set_entries (
    tenant_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    set_name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant_id, run_id, set_name)
  );
  `;
