import type { Job, Page, Result, ResultQuery, StoredResult } from "@spotcheck/core";
import { parseCursor, storeHash, toPage } from "@spotcheck/core/adapter";
import { Conditions } from "./conditions.js";
import { conversationHash, lockConversations } from "./conversations.js";
import { HELD_JOB, heldJob } from "./jobs.js";
import type { Sql } from "./sql.js";

export interface ResultRow {
  result_id: string;
  superseded: boolean;
  facts: string;
  texts?: string;
}

/** A window with more results than this is not sorted, but picked out of an index by score. */
const LONG_WINDOW = 5000;
export const BRIEF = "id::text AS result_id, superseded, facts";

export function fromRow({ result_id: id, superseded, facts, texts }: ResultRow): StoredResult {
  return Object.assign(JSON.parse(facts), texts && JSON.parse(texts), { id, superseded });
}

/**
 * Ends the job and stores its result. Returns false if the lease is stale. It is one
 * statement, but for a result on a whole conversation, which needs a transaction.
 */
export async function settle(sql: Sql, job: Job, result: Result): Promise<boolean> {
  const { reason, details, reply, ...facts } = result as Result & Record<string, unknown>;
  const { tenantId, runId, agentName, version, scope, conversationId } = result;
  const whole = scope && conversationId !== undefined ? [conversationHash(conversationId)] : [];
  await lockConversations(sql, whole);
  const ofConversation = "OR $own.conversation_of(facts) = $15 AND tenant = $4 AND whole";
  // Comparing the judge as text keeps a planner with stale statistics on the index by run.
  const added = await sql.rows(
    `WITH finished AS (
       DELETE FROM $own.jobs WHERE ${HELD_JOB} RETURNING 1
     ), current AS (
       SELECT id, $8 = 'failed' AND status <> 'failed' AS stands FROM finished, $own.results
       WHERE (run = $1 ${whole.length > 0 ? ofConversation : ""})
         AND judge::text = $2::uuid::text AND NOT superseded
     ), earlier AS (
       UPDATE $own.results SET superseded = true
       WHERE id = ANY(ARRAY(SELECT id FROM current WHERE NOT stands))
     ), added AS (
       INSERT INTO $own.results (run, judge, tenant, run_id, agent, version, status, score,
         completed_at, judged_at, facts, texts, whole, superseded)
       SELECT $1, $2, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14,
         EXISTS (SELECT FROM current WHERE stands)
       FROM finished RETURNING id
     )
     INSERT INTO $own.unseen_results SELECT id FROM added RETURNING 1`,
    ...heldJob(job),
    ...[tenantId, runId, agentName, version].map((name) => storeHash(name)),
    result.status,
    result.score,
    result.completedAt,
    Math.floor(result.judgedAt),
    JSON.stringify(facts),
    JSON.stringify({ reason, details, reply }),
    whole.length > 0,
    ...whole,
  );
  return added.length > 0;
}

/** Whether the rows that match are few enough to sort. */
async function areFew(sql: Sql, where: Conditions): Promise<boolean> {
  const beyond = await sql.rows(
    `SELECT 1 FROM $own.results WHERE ${where} ORDER BY completed_at LIMIT 1 OFFSET ${LONG_WINDOW}`,
    ...where.values,
  );
  return beyond.length === 0;
}

export async function resultPage(sql: Sql, query: ResultQuery): Promise<Page<StoredResult>> {
  const { from, to, cursor, conversationId } = query;
  const conversation = conversationId === undefined ? undefined : conversationHash(conversationId);
  const where = new Conditions()
    .ofRun(query.tenantId, query.runId)
    .hashed("agent", query.agentName)
    .hashed("judge", query.judge)
    .hashed("version", query.version)
    .add("$own.conversation_of(facts) = ?", conversation)
    .add("status = ?", query.status)
    .add("completed_at >= ?", from && Math.ceil(from))
    .add("completed_at < ?", to && Math.ceil(to));
  if (!query.includeSuperseded) where.add("NOT superseded");

  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const { score, completedAt, id } = after ?? {};
  // "+ 0" rules out the indexes in this order, where another finds few enough rows to sort.
  let order = `completed_at ${conversation ? "+ 0" : ""} DESC, id DESC`;
  if (query.order === "newest") {
    where.add("(completed_at, id) < (?, ?)", completedAt, id);
  } else {
    const sorts = conversation || (from !== undefined && (await areFew(sql, where)));
    // The status lets the planner see at once that the worst of any other status are none.
    where.add("status = 'scored' AND score IS NOT NULL").add("score >= ?", score);
    where.add("(score > ? OR (completed_at, id) < (?, ?))", score, completedAt, id);
    order = `${sorts ? "score + 0" : "score"}, ${order}`;
  }
  const rows = await sql.rows<ResultRow>(
    `SELECT ${BRIEF} ${query.brief ? "" : ", texts"} FROM $own.results
     WHERE ${where} ORDER BY ${order} LIMIT $${where.values.length + 1}`,
    ...where.values,
    query.limit + 1,
  );
  return toPage(rows.map(fromRow), query.limit);
}

export async function unseenResults(sql: Sql, limit: number): Promise<StoredResult[]> {
  const rows = await sql.rows<ResultRow>(
    `SELECT ${BRIEF}, texts FROM $own.results
     WHERE id = ANY(ARRAY(SELECT id FROM $own.unseen_results ORDER BY id LIMIT $1)) ORDER BY id`,
    limit,
  );
  return rows.map(fromRow);
}
