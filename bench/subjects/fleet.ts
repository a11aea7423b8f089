import { setTimeout as sleep } from "node:timers/promises";
import {
  createSpotcheck,
  defineJudge,
  type JudgeModel,
  type Spotcheck,
} from "../../packages/core/dist/index.js";
import { type Database, openStore } from "./database.ts";

export interface Fleet {
  database: Database;
  /** A ceiling on all tenants together. */
  usdPerDay?: number;
}

/** A dollar for a million tokens. */
export const USD_PER_CALL = 0.001;

const model: JudgeModel = {
  provider: "slow",
  modelId: "slow",
  maxOutputTokens: 1000,
  generate: () =>
    sleep(200, { text: "{}", finish: "complete", usage: { inputTokens: 10, outputTokens: 990 } }),
};

const slow = defineJudge({
  name: "slow",
  async evaluate(_, { generate }) {
    await generate(model, { system: "Judge.", prompt: "A run.", schema: { type: "object" } });
    return { score: 100 };
  },
});

/** One of several instances on a store, with a judge whose model takes 200 ms. */
export async function member(fleet: Fleet, worker: "manual" | false): Promise<Spotcheck> {
  const { database, usdPerDay } = fleet;
  return createSpotcheck({
    store: await openStore(database),
    judges: [slow],
    worker,
    prices: { costUsd: (_, usage) => (usage.inputTokens + usage.outputTokens) / 1e6 },
    onAlert() {},
    onError() {},
    options: {
      ...{ enabled: true, sampleRate: 1, maxScoresPerHour: 1_000_000 },
      ...(usdPerDay !== undefined && { budget: { usdPerDay } }),
    },
  });
}
