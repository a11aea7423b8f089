import { randomInt } from "node:crypto";
import type { HistoryCapability } from "../../contracts/store/history.js";
import { firstOf } from "./first-of.js";
import type { ResultTable } from "./result-table.js";

export function memoryHistory(results: ResultTable): HistoryCapability {
  const { rollups, bySettling } = results;
  return {
    stamp: async () => String(rollups.changes),
    putRollup: async (series, rollup, stamp) => rollups.put(series, rollup, Number(stamp)),
    rollups: async (series, range) => rollups.read(series, range),
    async conversationScores(keys, limit) {
      const wanted = new Set(keys.map((key) => `${key.tenantId}\0${key.conversationId}`));
      const rows = firstOf(
        bySettling.values(),
        limit,
        ({ result: { status, tenantId, conversationId } }) =>
          status === "scored" &&
          conversationId !== undefined &&
          wanted.has(`${tenantId}\0${conversationId}`),
      );
      return rows.map((row) => row.result);
    },
    async drawResults(count) {
      const all = [...bySettling.values()];
      const draws = Array.from({ length: all.length && count }, () => all[randomInt(all.length)]);
      return [...new Set(draws)].flatMap((row) => row?.result ?? []);
    },
  };
}
