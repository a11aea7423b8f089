/** Rollups, and what keeps them true. Triggers do that, so that no writer can forget to. */
export const RESULTS = `
  -- Format 1 let a failure supersede a score or a skip. They change places again.
  WITH swaps AS (
    SELECT id AS failure, (
      SELECT max(id + 0) FROM $own.results
      WHERE run = failed.run AND judge::text = failed.judge::text AND status <> 'failed') AS verdict
    FROM $own.results AS failed WHERE status = 'failed' AND NOT superseded)
  UPDATE $own.results SET superseded = (status = 'failed')
  WHERE id = ANY(ARRAY(SELECT unnest(ARRAY[failure, verdict]) FROM swaps WHERE verdict IS NOT NULL));

  CREATE TABLE $own.rollups (
    span_ms bigint,
    start bigint,
    name uuid,
    kept_at bigint NOT NULL,
    sums text NOT NULL,
    PRIMARY KEY (name, span_ms, start)
  );
  CREATE INDEX rollups_by_span ON $own.rollups (span_ms, start);
  CREATE INDEX rollups_by_age ON $own.rollups (kept_at);

  -- The last transaction to change a result that completed in the five minutes from start. There
  -- are several rows for each, so that workers seldom wait for one another.
  CREATE TABLE $own.changed_spans (
    start bigint,
    shard integer,
    writer xid8 NOT NULL,
    changed_at timestamptz NOT NULL,
    PRIMARY KEY (start, shard)
  ) WITH (fillfactor = 50);

  -- Spans share a few locks, since the server has room for few.
  CREATE FUNCTION $own.span_lock(span_ms bigint, start bigint) RETURNS integer
    LANGUAGE sql IMMUTABLE AS 'SELECT hashint8(start + span_ms / 1000) & 255';

  CREATE FUNCTION $own.change_spans(times bigint[]) RETURNS void LANGUAGE plpgsql
  SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan
  AS $$
  DECLARE
    starts constant bigint[] := ARRAY(
      SELECT DISTINCT floor(unnest(times) / 300000.0)::bigint * 300000 ORDER BY 1);
    span bigint;
    first bigint;
  BEGIN
    -- Every writer goes in the same order, so that two cannot deadlock.
    INSERT INTO $own.changed_spans
    SELECT unnest(starts), pg_backend_pid() % 16, pg_current_xact_id(), now()
    ON CONFLICT (start, shard) DO UPDATE SET writer = excluded.writer, changed_at = now();
    FOR span, first IN
      SELECT DISTINCT length, floor(moment::numeric / length) * length
      FROM unnest('{300000, 3600000, 86400000}'::bigint[]) AS length, unnest(starts) AS moment
      ORDER BY 1, 2
    LOOP
      PERFORM pg_advisory_xact_lock_shared(hashtext('$own.spans'), $own.span_lock(span, first));
      DELETE FROM $own.rollups WHERE span_ms = span AND start = first;
    END LOOP;
  END $$;
  CREATE FUNCTION $own.note_changes() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    PERFORM $own.change_spans(ARRAY(SELECT completed_at FROM changed));
    RETURN NULL;
  END $$;
  CREATE TRIGGER added AFTER INSERT ON $own.results REFERENCING NEW TABLE AS changed
    EXECUTE FUNCTION $own.note_changes();
  CREATE TRIGGER superseded AFTER UPDATE ON $own.results REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION $own.note_changes();
  CREATE TRIGGER deleted AFTER DELETE ON $own.results REFERENCING OLD TABLE AS changed
    EXECUTE FUNCTION $own.note_changes();

  -- Waits briefly for the changes under way in a span, and holds off others until the commit.
  CREATE FUNCTION $own.hold_span(span_ms bigint, start bigint) RETURNS boolean LANGUAGE plpgsql
  SET lock_timeout = '250ms'
  AS $$
  BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('$own.spans'), $own.span_lock(span_ms, start));
    RETURN true;
  EXCEPTION WHEN lock_not_available THEN
    RETURN false;
  END $$;

  CREATE INDEX cap_slots_by_age ON $own.cap_slots (minute);
`;
