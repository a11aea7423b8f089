import type { Count, CountQuery } from "@spotcheck/core";
import { minuteOf } from "./minute.js";
import type { Session } from "./session.js";

export function addCounts(db: Session, counts: readonly Count[], now: number): void {
  for (const count of counts) {
    db.run(
      `INSERT INTO counts VALUES (@minute, @tenantId, @agentName, @reason, @count)
       ON CONFLICT DO UPDATE SET count = count + @count`,
      { ...count, minute: minuteOf(now) },
    );
  }
}

export function totalCounts(db: Session, query: CountQuery): Count[] {
  const { tenantId = null, from = -Infinity, to = Infinity } = query;
  return db.all(
    `SELECT tenant_id AS tenantId, agent_name AS agentName, reason, sum(count) AS count
     FROM counts
     WHERE minute BETWEEN @first AND @last AND (@tenantId IS NULL OR tenant_id = @tenantId)
     GROUP BY tenant_id, agent_name, reason`,
    { tenantId, first: minuteOf(from), last: minuteOf(Math.ceil(to) - 1) },
  );
}
