import type { Page, Result, ResultQuery, StoredResult } from "@spotcheck/core";
import { toPage } from "@spotcheck/core/adapter";
import type { Connection } from "./connection.js";
import { RESULTS_ON_WHOLE } from "./conversations.js";
import { longWindowSql, resultsSql } from "./results-sql.js";
import type { Session } from "./session.js";

export interface ResultRow {
  id: number;
  superseded: number;
  facts: string;
  texts?: string;
}

export function fromRow({ id, superseded, facts, texts }: ResultRow): StoredResult {
  const own = { id: String(id), superseded: superseded === 1 };
  return Object.assign(JSON.parse(facts), texts && JSON.parse(texts), own);
}

export function addResult(db: Session, result: Result): void {
  const { reason, details, reply, ...facts } = result as Result & Record<string, unknown>;
  const { tenantId, runId, judge } = result;
  const conversation = JSON.stringify(result.conversationId) ?? null;
  const isCurrent = "judge = @judge AND superseded = 0";
  const current = db.all<{ id: number; status: string }>(
    `SELECT id, status FROM results INDEXED BY results_by_run
     WHERE tenant_id = @tenantId AND run_id = @runId AND ${isCurrent}
     ${result.scope ? `UNION SELECT id, status FROM ${RESULTS_ON_WHOLE} AND ${isCurrent}` : ""}`,
    { tenantId, runId, judge, conversation },
  );
  const yields = result.status === "failed" && current.some(({ status }) => status !== "failed");
  for (const { id } of yields ? [] : current) {
    db.run("UPDATE results SET superseded = 1 WHERE id = ?", id);
  }
  db.run(
    `INSERT INTO results (tenant_id, run_id, judge, agent_name, version, status, score,
       completed_at, judged_at, superseded, facts, texts)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    [tenantId, runId, judge, result.agentName, result.version, result.status, result.score],
    [result.completedAt, result.judgedAt, Number(yields)],
    [JSON.stringify(facts), JSON.stringify({ reason, details, reply })],
  );
}

export async function resultPage(
  file: Connection,
  query: ResultQuery,
): Promise<Page<StoredResult>> {
  const probe = longWindowSql(query);
  const isLong =
    probe !== undefined && (await file.use((db) => db.get(probe, query))) !== undefined;
  const { sql, values } = resultsSql(query, isLong);
  return toPage((await file.scan<ResultRow>(sql, values)).map(fromRow), query.limit);
}

export function unseenResults(db: Session, limit: number): StoredResult[] {
  const rows = db.all<ResultRow>(
    `SELECT id, superseded, facts, texts FROM results INDEXED BY results_unseen
     WHERE seen = 0 ORDER BY id LIMIT +?`,
    limit,
  );
  return rows.map(fromRow);
}
