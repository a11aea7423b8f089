import type { Feedback, FeedbackCapability } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import { Conditions } from "./conditions.js";
import type { Connection } from "./connection.js";

export function postgresFeedback(db: Connection): FeedbackCapability {
  async function read(where: Conditions, limit: number): Promise<Feedback[]> {
    const rows = await db.read((sql) =>
      sql.rows<{ body: string }>(
        `SELECT body FROM $own.feedback WHERE ${where}
         ORDER BY at DESC, run DESC LIMIT $${where.values.length + 1}`,
        ...where.values,
        limit,
      ),
    );
    return rows.map(({ body }) => JSON.parse(body));
  }

  return {
    async put(feedback) {
      const { tenantId, runId, at } = feedback;
      await db.step((sql) =>
        sql.rows(
          `INSERT INTO $own.feedback VALUES ($1, $2, $3, $4)
           ON CONFLICT (run) DO UPDATE SET at = excluded.at, body = excluded.body`,
          ...[storeHash(tenantId, runId), storeHash(tenantId), at, JSON.stringify(feedback)],
        ),
      );
    },
    ofRuns(runs) {
      const hashes = runs.map(({ tenantId, runId }) => storeHash(tenantId, runId));
      return read(new Conditions().add("run = ANY(?)", hashes), runs.length);
    },
    list({ tenantId, from, to, after, limit }) {
      const where = new Conditions()
        .hashed("tenant", tenantId)
        .add("at >= ?", from)
        .add("at < ?", to)
        .add("(at, run) < (?, ?)", after?.at, after && storeHash(after.tenantId, after.runId));
      return read(where, limit);
    },
  };
}
