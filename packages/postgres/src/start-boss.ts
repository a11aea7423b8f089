import type { Clock, PgBoss } from "pg-boss";
import type { Inspection } from "./migrations/migrate.js";
import { QUEUE } from "./queue.js";
import type { Sql } from "./sql.js";

/** pg-boss's own timers would keep an idle process alive. */
const backgroundClock: Clock = {
  now: () => Date.now(),
  setTimeout: (callback, ms) => setTimeout(callback, ms).unref(),
  setInterval: (callback, ms) => setInterval(callback, ms).unref(),
  clearTimeout: (timer) => clearTimeout(timer as NodeJS.Timeout),
  clearInterval: (timer) => clearInterval(timer as NodeJS.Timeout),
};

/** Starts pg-boss on our pool, and lets it install or upgrade its schema when ours needs that. */
export async function startBoss(db: Sql, ownSchema: string, found: Inspection): Promise<PgBoss> {
  const schema = `${ownSchema}_queue`;
  const boss = new (await import("pg-boss")).PgBoss({
    db,
    schema,
    clock: backgroundClock,
    migrate: !found.isCurrent,
    createSchema: !found.schemas.includes(schema),
    // A claim takes back expired leases, and core decides when a job has waited too long.
    supervise: false,
    schedule: false,
    registerInstance: false,
    queueCacheIntervalSeconds: 12 * 3600,
    openTelemetry: { enabled: false },
  });
  // These come from timers that try again. A call that fails rejects by itself.
  boss.on("error", () => {});
  try {
    await boss.start();
    if (!found.isCurrent) await boss.createQueue(QUEUE, { policy: "exclusive" });
    return boss;
  } catch (error) {
    await boss.stop({ graceful: false });
    throw error;
  }
}
