import type { ConversationCapability, ConversationKey, RunKey } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Connection } from "./connection.js";
import type { Sql } from "./sql.js";

/** What the database's `conversation_of` gives for a result with this id. */
export function conversationHash(conversationId: string): string {
  return storeHash(JSON.stringify(conversationId).replaceAll("\\u", "\\/u"));
}

/** Whoever changes a conversation's jobs, or its results as a whole, holds this. It comes after caps. */
export const CONVERSATION_LOCK = "conversations";

/** Deletes what was said of the runs' conversations, and voids the leases of those who are at it. */
export async function forgetConversationsOf(
  sql: Sql,
  tenantId: string,
  runs: readonly string[],
): Promise<void> {
  const rows = await sql.rows<{ conversation: string | null }>(
    `SELECT conversation FROM $own.conversation_runs WHERE run = ANY($1)
     UNION SELECT $own.conversation_of(facts) FROM $own.results WHERE run = ANY($1)`,
    runs,
  );
  const hashes = rows.flatMap(({ conversation }) => conversation ?? []);
  if (hashes.length === 0) return;
  await sql.lock(CONVERSATION_LOCK, hashes);
  await sql.rows(
    `WITH voided AS (
       UPDATE $own.jobs SET lease = NULL WHERE conversation = ANY($1) AND tenant = $2
     ), forgotten AS (
       DELETE FROM $own.conversation_runs WHERE run = ANY($3)
     )
     DELETE FROM $own.results
     WHERE $own.conversation_of(facts) = ANY($1) AND tenant = $2 AND whole AND run <> ALL($3)`,
    hashes,
    storeHash(tenantId),
    runs,
  );
}

async function end(sql: Sql, { tenantId, conversationId }: ConversationKey): Promise<RunKey[]> {
  const hash = conversationHash(conversationId);
  await sql.lock(CONVERSATION_LOCK, [hash]);
  const rows = await sql.rows<{ id: string }>(
    `WITH ended AS (
       UPDATE $own.jobs SET due_at = $own.now_ms(), ready = true
       WHERE conversation = $1 AND tenant = $2 AND waits_as <> 'leased' AND due_at + 0 > $own.now_ms()
     )
     SELECT run_id AS id FROM $own.conversation_runs
     WHERE run = ANY(ARRAY(SELECT run FROM $own.jobs WHERE conversation = $1 AND tenant = $2))`,
    hash,
    storeHash(tenantId),
  );
  return rows.map(({ id }) => ({ tenantId, runId: JSON.parse(id) }));
}

export function postgresConversations(db: Connection): ConversationCapability {
  return {
    async turns({ tenantId, conversationId }, limit) {
      const rows = await db.read((sql) =>
        sql.rows<{ id: string }>(
          `SELECT run_id AS id FROM $own.conversation_runs WHERE conversation = $1 AND tenant = $2
           ORDER BY position DESC LIMIT $3`,
          ...[conversationHash(conversationId), storeHash(tenantId), limit],
        ),
      );
      return rows.map(({ id }) => JSON.parse(id));
    },
    end: (key) => db.write((sql) => end(sql, key)),
  };
}
