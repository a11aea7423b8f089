/**
 * pg-boss's `fetch` cannot give tenants turns, or set a lease's length, so this takes its place.
 * It makes the same change to a job, which pg-boss's fence on `retry_count` relies on.
 * `queue.ts` says what each column holds.
 */
export const CLAIMS = `
  CREATE INDEX spotcheck_by_turn ON $queue.job (group_tier, group_id, start_after)
    WHERE priority = 1;
  CREATE INDEX spotcheck_by_time ON $queue.job (priority, start_after);
  CREATE INDEX spotcheck_by_run ON $queue.job (((data->>'run')::uuid));

  -- For each set of judges that is claimed together, the tenant that had the last turn.
  CREATE TABLE $own.turns (judges uuid PRIMARY KEY, tenant text NOT NULL);

  -- With no judges, it takes any job that has been due for overdue_ms.
  CREATE FUNCTION $own.claim(judge_hashes text[], overdue_ms bigint, wanted int, lease_ms bigint)
  RETURNS TABLE (job_id uuid, attempt int, job_data jsonb, waited_ms bigint) LANGUAGE plpgsql
  -- A queue's size swings faster than its statistics, so plans must not go by them.
  SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off
  SET plan_cache_mode = force_generic_plan
  AS $$
  DECLARE
    ms constant interval := '1 millisecond';
    moment constant timestamptz := to_timestamp(0) + $own.now_ms() * ms;
    ring constant uuid := md5(judge_hashes::text);
    last_turn constant text := (SELECT tenant FROM $own.turns WHERE judges = ring);
    turn text := coalesce(last_turn, '');
    taken int := 0;
    chosen record;
  BEGIN
    FOR chosen IN
      SELECT ctid FROM $queue.job WHERE priority = 0 AND start_after <= moment
      ORDER BY start_after LIMIT greatest(wanted, 200) FOR UPDATE SKIP LOCKED
    LOOP
      UPDATE $queue.job SET priority = 1 WHERE ctid = chosen.ctid;
    END LOOP;

    WHILE taken < wanted LOOP
      IF judge_hashes IS NULL THEN
        SELECT ctid, group_id, start_after INTO chosen FROM $queue.job
        WHERE priority = 1 AND start_after <= moment - overdue_ms * ms
        ORDER BY start_after LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
      ELSE
        -- Tenants stand in a ring, in the order of their hashes.
        SELECT head.* INTO chosen FROM unnest(judge_hashes) AS judge, LATERAL (
          SELECT ctid, group_id, start_after FROM $queue.job
          WHERE priority = 1 AND group_tier = judge AND group_id > turn
          ORDER BY group_id, start_after LIMIT 1 FOR UPDATE SKIP LOCKED
        ) AS head ORDER BY group_id, start_after LIMIT 1;
        EXIT WHEN NOT FOUND AND turn = '';
        turn := coalesce(chosen.group_id, '');
        CONTINUE WHEN NOT FOUND;
      END IF;

      UPDATE $queue.job SET state = 'active', priority = 0, started_on = moment,
        retry_count = retry_count + (started_on IS NOT NULL)::int,
        start_after = moment + lease_ms * ms
      WHERE ctid = chosen.ctid
      RETURNING id, retry_count, data INTO job_id, attempt, job_data;
      waited_ms := greatest(0, extract(epoch FROM moment - chosen.start_after) * 1000);
      taken := taken + 1;
      RETURN NEXT;
    END LOOP;

    IF ring IS NULL OR taken = 0 OR turn = last_turn THEN
      RETURN;
    ELSIF last_turn IS NULL THEN
      INSERT INTO $own.turns VALUES (ring, turn) ON CONFLICT DO NOTHING;
    ELSE
      -- Claims never wait for each other: if another is moving the turn on, that will do.
      UPDATE $own.turns SET tenant = turn
      WHERE judges = (SELECT judges FROM $own.turns WHERE judges = ring FOR UPDATE SKIP LOCKED);
    END IF;
  END $$;
`;
