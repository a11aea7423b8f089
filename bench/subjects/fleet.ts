import { setTimeout as sleep } from "node:timers/promises";
import { createSpotcheck, defineJudge, type Spotcheck } from "../../packages/core/dist/index.js";
import { postgresStore } from "../../packages/postgres/dist/index.js";

export interface Fleet {
  connectionString: string;
  schema: string;
}

const slow = defineJudge({ name: "slow", evaluate: () => sleep(200, { score: 100 }) });

/** One of several instances on a PostgreSQL store, with a judge that takes 200 ms. */
export function member(fleet: Fleet, worker: "manual" | false): Spotcheck {
  const options = { enabled: true, sampleRate: 1, maxScoresPerHour: 1_000_000 };
  return createSpotcheck({ store: postgresStore(fleet), judges: [slow], worker, options });
}
