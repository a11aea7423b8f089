/** A conversation is known by its tenant, and by the hash of its id that `conversationHash` gives. */
export const CONVERSATIONS = `
  -- The json type refuses the escapes of NUL and lone surrogates, so these are defused first.
  CREATE FUNCTION $own.conversation_of(document text) RETURNS uuid
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
  BEGIN
    IF strpos(document, '"conversationId":') = 0 THEN RETURN NULL; END IF;
    document := replace(document, chr(92) || 'u', chr(92) || '/u')::json -> 'conversationId';
    RETURN left(encode(sha256(convert_to(document, 'UTF8')), 'hex'), 32);
  END $$;

  CREATE TABLE $own.conversation_runs (
    run uuid NOT NULL,
    tenant uuid NOT NULL,
    conversation uuid NOT NULL,
    -- As JSON.
    run_id text NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY
  );
  -- A result is far shorter to read than its run. Either has the run's id as its first value.
  INSERT INTO $own.conversation_runs
  SELECT run, tenant, conversation, run_id FROM (
    SELECT run, tenant, admitted_at, place, $own.conversation_of(document) AS conversation,
      substring(document FROM $$:("(?:[^"\\\\]|\\\\.)*")$$) AS run_id
    FROM (
      SELECT run, tenant, admitted_at, ctid AS place,
        coalesce((SELECT facts FROM $own.results WHERE run = runs.run LIMIT 1), body) AS document
      FROM $own.runs OFFSET 0) AS documents
    WHERE strpos(document, '"conversationId":') > 0 OFFSET 0) AS turns
  WHERE conversation IS NOT NULL ORDER BY admitted_at, place;
  ALTER TABLE $own.conversation_runs ADD PRIMARY KEY (run);
  CREATE INDEX runs_of_conversation ON $own.conversation_runs (conversation, tenant, position);

  -- True for a result on the whole conversation.
  ALTER TABLE $own.results ADD COLUMN whole boolean NOT NULL DEFAULT false;
  CREATE INDEX results_of_conversation ON $own.results ($own.conversation_of(facts), tenant, whole);

  -- Set for a job that waits for the end of this conversation.
  ALTER TABLE $own.jobs ADD COLUMN conversation uuid;
  CREATE UNIQUE INDEX jobs_of_conversation ON $own.jobs (conversation, tenant, judge_hash)
    WHERE conversation IS NOT NULL;

  CREATE TABLE $own.feedback (
    run uuid PRIMARY KEY,
    tenant uuid NOT NULL,
    at float8 NOT NULL,
    body text NOT NULL
  );
  CREATE INDEX feedback_latest ON $own.feedback (at, run);
  CREATE INDEX feedback_latest_of_tenant ON $own.feedback (tenant, at, run);
`;
