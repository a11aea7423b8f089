import { parseCursor, type ResultQuery } from "@spotcheck/core";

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

/** Named in the query, so that its speed does not hang on the planner's statistics. */
function indexFor({ order, runId, tenantId, agentName, judge, status, from }: ResultQuery): string {
  if (runId !== undefined) return "results_by_run";
  // Sorting one window costs the same however long the history before it is.
  if (order === "worst" && from === undefined) {
    if (tenantId !== undefined) return "results_worst_of_tenant";
    return judge === undefined ? "results_worst" : "results_worst_of_judge";
  }
  if (tenantId !== undefined) return "results_newest_of_tenant";
  if (status !== undefined && status !== "scored") return "results_newest_unscored";
  if (agentName !== undefined) return "results_newest_of_agent";
  return judge === undefined ? "results_newest" : "results_newest_of_judge";
}

/** The statement for a page of results and one more. Its text depends on no value. */
export function resultsSql(query: ResultQuery): { sql: string; values: object } {
  const { order, status, cursor } = query;
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const where = Object.entries(CONDITIONS)
    .filter(([field]) => query[field as keyof typeof CONDITIONS] !== undefined)
    .map(([, condition]): string => condition);
  if (!query.includeSuperseded) where.push("superseded = 0");
  if (status !== undefined && status !== "scored") where.push("score IS NULL");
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
