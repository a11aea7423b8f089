/** The queue moves out of pg-boss's schema, into a table of our own. */
export const JOBS = `
  -- Waits for the writes of format 1's processes. Their later ones find no queue, and roll back.
  LOCK TABLE $queue.job;

  CREATE TABLE $own.jobs (
    run uuid,
    judge_hash uuid,
    judge text NOT NULL,
    -- The version of the judge that the job waits for. Null: any.
    version text,
    -- The hash of the judge, and of the version if there is one.
    lane uuid NOT NULL,
    tenant uuid NOT NULL,
    queued_at bigint NOT NULL,
    requeued boolean NOT NULL,
    due_at bigint NOT NULL,
    -- What the job counts as until due_at: leased, delayed or held.
    waits_as text NOT NULL DEFAULT 'delayed',
    -- True once due_at is known to have passed, so that claims never step over waiting jobs.
    ready boolean NOT NULL DEFAULT true,
    claims integer NOT NULL DEFAULT 0,
    lease uuid,
    progress text,
    PRIMARY KEY (run, judge_hash)
  ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
  CREATE INDEX jobs_by_turn ON $own.jobs (lane, tenant, due_at) WHERE ready;
  CREATE INDEX jobs_by_time ON $own.jobs (ready, due_at);

  INSERT INTO $own.jobs (run, judge_hash, judge, lane, tenant, queued_at, requeued, due_at,
    waits_as, ready, claims, progress)
  SELECT (data->>'run')::uuid, group_tier::uuid, data->>'judge', group_tier::uuid, group_id::uuid,
    (data->>'queuedAt')::bigint, (data->>'requeued')::boolean,
    round(extract(epoch FROM start_after) * 1000),
    CASE WHEN state = 'active' THEN 'leased' WHEN data->>'held' = 'true' THEN 'held'
      ELSE 'delayed' END,
    priority = 1, (data->>'claims')::int + retry_count + (started_on IS NOT NULL)::int,
    data->>'progress'
  FROM $queue.job;

  DROP TABLE $queue.job CASCADE;
  DO $$ BEGIN
    IF '$queue' <> '$own' THEN DROP SCHEMA $queue CASCADE; END IF;
  EXCEPTION WHEN insufficient_privilege THEN
    -- An administrator's schema is theirs to drop.
  END $$;

  DROP FUNCTION $own.claim;
  -- With no lanes, it takes any job that has been due for overdue_ms. With runs, only theirs.
  -- It gives no body for a run that the caller has in memory.
  CREATE FUNCTION $own.claim(
    lanes uuid[], of_runs uuid[], overdue_ms bigint, wanted int, lease_ms bigint, in_memory uuid[])
  RETURNS TABLE (job $own.jobs, waited_ms bigint, probability float8, run_body text)
  LANGUAGE plpgsql
  -- A queue's size swings faster than its statistics, so plans must not go by them.
  SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off
  SET plan_cache_mode = force_generic_plan
  AS $$
  DECLARE
    moment constant bigint := $own.now_ms();
    origin constant uuid := '00000000000000000000000000000000';
    ring constant uuid := md5(lanes::text);
    last_turn constant uuid := (SELECT tenant FROM $own.turns WHERE judges = ring);
    turn uuid := coalesce(last_turn, origin);
    taken int := 0;
    chosen record;
  BEGIN
    FOR chosen IN
      SELECT ctid FROM $own.jobs WHERE NOT ready AND due_at <= moment
      ORDER BY due_at LIMIT greatest(wanted, 200) FOR UPDATE SKIP LOCKED
    LOOP
      UPDATE $own.jobs SET ready = true WHERE ctid = chosen.ctid;
    END LOOP;

    WHILE taken < wanted LOOP
      IF lanes IS NULL THEN
        SELECT ctid, tenant, due_at INTO chosen FROM $own.jobs
        WHERE ready AND due_at <= moment - overdue_ms
        ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
      ELSIF of_runs IS NOT NULL THEN
        SELECT ctid, tenant, due_at INTO chosen FROM $own.jobs
        WHERE run = ANY(of_runs) AND lane = ANY(lanes) AND due_at + 0 <= moment
        LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
      ELSE
        -- Tenants stand in a ring, in the order of their hashes.
        SELECT head.* INTO chosen FROM unnest(lanes) AS each_lane, LATERAL (
          SELECT ctid, tenant, due_at FROM $own.jobs
          WHERE ready AND lane = each_lane AND tenant > turn
          ORDER BY tenant, due_at LIMIT 1 FOR UPDATE SKIP LOCKED
        ) AS head ORDER BY tenant, due_at LIMIT 1;
        EXIT WHEN NOT FOUND AND turn = origin;
        turn := coalesce(chosen.tenant, origin);
        CONTINUE WHEN NOT FOUND;
      END IF;

      UPDATE $own.jobs SET ready = false, waits_as = 'leased', claims = claims + 1,
        due_at = moment + lease_ms, lease = gen_random_uuid()
      WHERE ctid = chosen.ctid RETURNING * INTO job;
      SELECT inclusion_probability, CASE WHEN run <> ALL(in_memory) THEN body END
      INTO probability, run_body FROM $own.runs WHERE run = job.run;
      waited_ms := greatest(0, moment - chosen.due_at);
      taken := taken + 1;
      RETURN NEXT;
    END LOOP;

    IF ring IS NULL OR of_runs IS NOT NULL OR taken = 0 OR turn = last_turn THEN
      RETURN;
    ELSIF last_turn IS NULL THEN
      INSERT INTO $own.turns VALUES (ring, turn) ON CONFLICT DO NOTHING;
    ELSE
      -- Claims never wait for each other: if another is moving the turn on, that will do.
      UPDATE $own.turns SET tenant = turn
      WHERE judges = (SELECT judges FROM $own.turns WHERE judges = ring FOR UPDATE SKIP LOCKED);
    END IF;
  END $$;

  DROP TABLE $own.turns;
  -- For each set of lanes that is claimed together, the tenant that had the last turn.
  CREATE TABLE $own.turns (judges uuid PRIMARY KEY, tenant uuid NOT NULL);
`;
