import type { Admission, ConversationCapability, RunKey } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Connection } from "./connection.js";
import type { Session } from "./session.js";

/** The results on the whole of `@conversation` in `@tenantId`. */
export const RESULTS_ON_WHOLE = `
  results INDEXED BY results_of_conversation
  WHERE facts -> 'conversationId' = @conversation AND tenant_id = @tenantId
    AND facts ->> 'scope' = 'conversation'`;

const AWAITING = "conversation = @conversation AND tenant_hash = @tenantHash";

function keyOf(tenantId: string, conversation: string): object {
  return { tenantId, conversation, tenantHash: storeHash(tenantId) };
}

/** Records the stored run `id` as its conversation's latest turn. */
export function addTurn(db: Session, id: number | bigint, admission: Admission, now: number): void {
  const { tenantId, conversationId } = admission.run;
  if (conversationId === undefined) return;
  const turn = { ...keyOf(tenantId, JSON.stringify(conversationId)), id, now };
  db.run("INSERT INTO conversation_runs VALUES (@id, @tenantId, @conversation)", turn);
  const { judges = [], idleMs = 0 } = admission.conversation ?? {};
  for (const judge of judges) {
    // It replaces an earlier turn's job, since a conversation has one for each judge.
    db.run(
      `REPLACE INTO jobs
         (run, judge, tenant_hash, conversation, queued_at, due_at, requeued, waits_as, ready)
       VALUES (@id, @judge, @tenantHash, @conversation, @now, @dueAt, 0, 'held', 0)`,
      { ...turn, judge, dueAt: Math.ceil(now + idleMs) },
    );
  }
}

/** As JSON, if the run or its results are stored and name one. */
export function conversationOf(db: Session, run: RunKey): string | null | undefined {
  return db.get<{ conversation: string | null }>(
    `SELECT conversation FROM conversation_runs
     WHERE run = (SELECT id FROM runs WHERE tenant_id = @tenantId AND run_id = @runId)
     UNION ALL SELECT facts -> 'conversationId' FROM results INDEXED BY results_by_run
     WHERE tenant_id = @tenantId AND run_id = @runId`,
    run,
  )?.conversation;
}

/** Deletes what was said of a conversation, and voids the leases of those who are at it. */
export function forgetConversation(db: Session, tenantId: string, conversation: string): void {
  const key = keyOf(tenantId, conversation);
  db.run(`DELETE FROM ${RESULTS_ON_WHOLE}`, key);
  db.run(`UPDATE jobs SET lease = NULL WHERE ${AWAITING}`, key);
}

export function sqliteConversations(file: Connection, now: () => number): ConversationCapability {
  return {
    async turns({ tenantId, conversationId }, limit) {
      const rows = await file.use((db) =>
        db.all<{ id: string }>(
          `SELECT run_id AS id FROM conversation_runs AS turn CROSS JOIN runs ON runs.id = run
           WHERE conversation = ? AND turn.tenant_id = ? ORDER BY run DESC LIMIT +?`,
          [JSON.stringify(conversationId), tenantId, limit],
        ),
      );
      return rows.map(({ id }) => id);
    },
    end: ({ tenantId, conversationId }) =>
      file.write((db) => {
        const key = { ...keyOf(tenantId, JSON.stringify(conversationId)), now: now() };
        db.run(
          `UPDATE jobs INDEXED BY jobs_of_conversation SET due_at = @now, ready = 1
           WHERE ${AWAITING} AND waits_as <> 'leased' AND due_at > @now`,
          key,
        );
        return db.all<RunKey>(
          `SELECT tenant_id AS tenantId, run_id AS runId FROM runs
           WHERE id IN (SELECT run FROM jobs WHERE ${AWAITING})`,
          key,
        );
      }),
  };
}
