import type { Page, ResultQuery, StoredResult } from "@spotcheck/core";
import { parseCursor, toPage } from "@spotcheck/core/adapter";
import type { Query } from "./database.ts";

const FIELDS = ["tenantId", "agentName", "judge", "version", "runId", "status"] as const;

export interface ResultRow {
  id: number;
  body: string;
}

export function fromRow({ id, body }: ResultRow): StoredResult {
  // Without the maintenance capability no run is judged twice, so nothing is superseded.
  return { ...JSON.parse(body), id: String(id), superseded: false };
}

export function resultPage(query: Query, wanted: ResultQuery): Page<StoredResult> {
  const { order, cursor, limit, from = -Infinity, to = Infinity } = wanted;
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const fields = FIELDS.filter((field) => wanted[field] !== undefined);
  // One ascending key serves both orders, and a page starts just after the cursor's key.
  const key = `${order === "worst" ? "score" : "FALSE"}, -completedAt, -id`;
  const start = after
    ? [order === "worst" ? after.score : 0, -after.completedAt, -after.id]
    : [-1, 0, 0];
  const rows = query<ResultRow>(
    `SELECT id, body FROM results WHERE (${key}) > (?, ?, ?) AND completedAt >= ? AND completedAt < ?
     ${fields.map((field) => `AND body ->> '${field}' = ?`).join(" ")} ORDER BY ${key} LIMIT ?`,
    ...start,
    from,
    to,
    ...fields.map((field) => wanted[field]),
    limit + 1,
  );
  return toPage(rows.map(fromRow), limit);
}
