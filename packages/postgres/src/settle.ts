import type { Job, Result } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import { CONVERSATION_LOCK, conversationHash } from "./conversations.js";
import { heldJob } from "./jobs.js";
import type { Sql } from "./sql.js";

export interface Ending {
  readonly job: Job;
  readonly result: Result;
}

/** The conversation, for a result on the whole of one. */
function wholeOf({ scope, conversationId }: Result): string | undefined {
  return scope && conversationId !== undefined ? conversationHash(conversationId) : undefined;
}

function toRow({ job, result }: Ending, place: number): object {
  const { reason, details, reply, ...facts } = result as Result & Record<string, unknown>;
  const [run, judge, lease] = heldJob(job);
  return {
    place,
    run,
    judge,
    lease,
    tenant: storeHash(result.tenantId),
    run_id: storeHash(result.runId),
    agent: storeHash(result.agentName),
    version: storeHash(result.version),
    status: result.status,
    score: result.score,
    completed_at: result.completedAt,
    judged_at: Math.floor(result.judgedAt),
    facts: JSON.stringify(facts),
    texts: JSON.stringify({ reason, details, reply }),
    conversation: wholeOf(result),
  };
}

/** Ends jobs and stores their results, in one statement. Gives false for a lease that is stale. */
export async function settle(sql: Sql, endings: readonly Ending[]): Promise<boolean[]> {
  const [row] = await sql.rows<{ held: number[] }>(
    "SELECT $own.settle($1, $2, $3) AS held",
    JSON.stringify(endings.map(toRow)),
    ...sql.locksOf(
      CONVERSATION_LOCK,
      endings.flatMap(({ result }) => wholeOf(result) ?? []),
    ),
  );
  return endings.map((_, place) => row?.held.includes(place) ?? false);
}
