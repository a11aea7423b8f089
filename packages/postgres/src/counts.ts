import type { Count, CountQuery } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import { Conditions } from "./conditions.js";
import type { Sql } from "./sql.js";

export async function addCounts(sql: Sql, counts: readonly Count[]): Promise<void> {
  const rows = counts.map((count) => ({
    ...count,
    hash: storeHash(count.tenantId, count.agentName, count.reason),
  }));
  // In order, so that two batches cannot deadlock.
  await sql.rows(
    `INSERT INTO $own.counts (minute, hash, tenant_id, agent_name, reason, count)
     SELECT $own.now_ms() / 60000, hash, "tenantId", "agentName", reason, sum(count)
     FROM json_to_recordset($1)
       AS given (hash uuid, "tenantId" text, "agentName" text, reason text, count bigint)
     GROUP BY hash, "tenantId", "agentName", reason ORDER BY hash
     ON CONFLICT (minute, hash) DO UPDATE SET count = counts.count + excluded.count`,
    JSON.stringify(rows),
  );
}

export function totalCounts(sql: Sql, { tenantId, from, to }: CountQuery): Promise<Count[]> {
  const where = new Conditions()
    .add("tenant_id = ?", tenantId)
    .add("minute >= ?", from && Math.floor(from / 60_000))
    .add("minute < ?", to && Math.ceil(to / 60_000));
  return sql.rows(
    `SELECT tenant_id AS "tenantId", agent_name AS "agentName", reason, sum(count)::float8 AS count
     FROM $own.counts WHERE ${where} GROUP BY tenant_id, agent_name, reason`,
    ...where.values,
  );
}
