import type { ResultQuery } from "@spotcheck/core";
import { parseCursor } from "@spotcheck/core/adapter";

const CONDITIONS = {
  tenantId: "tenant_id = @tenantId",
  agentName: "agent_name = @agentName",
  judge: "judge = @judge",
  version: "version = @version",
  runId: "run_id = @runId",
  status: "status = @status",
  from: "completed_at >= @from",
  to: "completed_at < @to",
} as const;

const NEWEST = "completed_at DESC, id DESC";

const isUnscored = (status?: string): boolean => status !== undefined && status !== "scored";

/** Named in the query, so that its speed does not hang on the planner's statistics. */
function indexFor({ order, runId, tenantId, agentName, judge, status, from }: ResultQuery): string {
  if (runId !== undefined) return "results_by_run";
  // Sorting one window costs the same however long the history before it is.
  const sorted = order === "worst" && from === undefined ? "results_worst" : "results_newest";
  if (tenantId !== undefined) return `${sorted}_of_tenant`;
  if (isUnscored(status) && order === "newest") return "results_newest_unscored";
  if (agentName !== undefined) return `${sorted}_of_agent`;
  return judge === undefined ? sorted : `${sorted}_of_judge`;
}

/** The statement for a page of results and one more. Its text depends on no value. */
export function resultsSql(query: ResultQuery): { sql: string; values: object } {
  const { order, status, cursor } = query;
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const where = Object.entries(CONDITIONS)
    .filter(([field]) => query[field as keyof typeof CONDITIONS] !== undefined)
    .map(([, condition]): string => condition);
  if (!query.includeSuperseded) where.push("superseded = 0");
  if (isUnscored(status)) where.push("score IS NULL");
  if (order === "worst") where.push("score IS NOT NULL");

  let { to } = query;
  if (after) {
    const older = "(completed_at, id) < (@completedAt, @id)";
    where.push(order === "worst" ? `score >= @score AND (score > @score OR ${older})` : older);
    // SQLite seeks by one upper bound only, so the cursor must be in that one.
    if (order === "newest" && to !== undefined) to = Math.min(to, after.completedAt + 1);
  }
  const sql = `
    SELECT id, superseded, facts ${query.brief ? "" : ", texts"}
    FROM results INDEXED BY ${indexFor(query)} WHERE ${where.join(" AND ") || "TRUE"}
    ORDER BY ${order === "worst" ? `score, ${NEWEST}` : NEWEST} LIMIT @limit + 1`;
  return { sql, values: { ...query, ...after, to } };
}
