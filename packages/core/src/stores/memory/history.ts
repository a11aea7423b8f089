import { randomInt } from "node:crypto";
import type { HistoryCapability } from "../../contracts/store/history.js";
import type { ResultTable } from "./result-table.js";
import { conversationHash } from "./run-table.js";

export function memoryHistory(results: ResultTable): HistoryCapability {
  const { rollups, bySettling } = results;
  return {
    stamp: async () => String(rollups.changes),
    putRollup: async (series, rollup, stamp) => rollups.put(series, rollup, Number(stamp)),
    rollups: async (series, range) => rollups.read(series, range),
    conversationScores: async (keys, limit) =>
      keys
        .flatMap((key) => results.ofConversation(conversationHash(key)))
        .flatMap(({ result }) => (result.status === "scored" ? result : []))
        .slice(0, limit),
    async drawResults(count) {
      const all = [...bySettling.values()];
      const draws = Array.from({ length: all.length && count }, () => all[randomInt(all.length)]);
      return [...new Set(draws)].flatMap((row) => row?.result ?? []);
    },
  };
}
