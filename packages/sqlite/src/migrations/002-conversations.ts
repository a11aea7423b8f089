/** A conversation is known by its tenant and its id as JSON, since that id may hold any text. */
export const CONVERSATIONS = `
  CREATE INDEX results_of_conversation
    ON results (facts -> 'conversationId', tenant_id, facts ->> 'scope')
    WHERE facts -> 'conversationId' IS NOT NULL;

  CREATE TABLE conversation_runs (
    run INTEGER PRIMARY KEY,
    tenant_id TEXT NOT NULL,
    conversation TEXT NOT NULL
  );
  -- A result is far shorter to read than its run. OR IGNORE leaves out runs of no conversation.
  INSERT OR IGNORE INTO conversation_runs
  SELECT id, tenant_id, coalesce(
    (SELECT facts FROM results INDEXED BY results_by_run
     WHERE run_id = runs.run_id AND tenant_id = runs.tenant_id),
    iif(json_valid(body), body, NULL)) -> 'conversationId'
  FROM runs;
  CREATE INDEX runs_of_conversation ON conversation_runs (conversation, tenant_id);

  -- Set for a job that waits for the end of this conversation.
  ALTER TABLE jobs ADD COLUMN conversation TEXT;
  CREATE UNIQUE INDEX jobs_of_conversation ON jobs (conversation, tenant_hash, judge)
    WHERE conversation IS NOT NULL;

  CREATE TABLE feedback (
    tenant_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (tenant_id, run_id)
  );
  CREATE INDEX feedback_latest ON feedback (at, tenant_id, run_id);
  CREATE INDEX feedback_latest_of_tenant ON feedback (tenant_id, at, run_id);
`;
