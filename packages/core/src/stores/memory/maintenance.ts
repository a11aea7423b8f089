import type { Clock } from "../../contracts/clock.js";
import type { MaintenanceCapability } from "../../contracts/store/capabilities.js";
import { storeHash } from "../store-hash.js";
import { firstOf } from "./first-of.js";
import { conversationHash } from "./run-table.js";
import type { Tables } from "./tables.js";

export function memoryMaintenance(tables: Tables, clock: Clock): MaintenanceCapability {
  const { runs, jobs, results, state, counts, feedback, labels, testSets } = tables;

  const isSpared = (hash: string): boolean =>
    [jobs, labels, testSets].some((table) => table.byRun.has(hash));

  function eraseRun(hash: string): boolean {
    const rows = results.ofRun(hash);
    const existed = runs.byHash.has(hash) || rows.length > 0 || isSpared(hash);
    const conversation =
      runs.byHash.get(hash)?.conversation ?? (rows[0] && conversationHash(rows[0].result));
    const ofWhole = results.ofConversation(conversation).filter(({ result }) => result.scope);
    for (const row of new Set([...rows, ...ofWhole])) results.delete(row);
    jobs.erase(hash);
    jobs.voidLeases(conversation, clock.now());
    runs.delete(hash);
    labels.byRun.delete(hash);
    testSets.byRun.delete(hash);
    return existed;
  }

  function runsOf(tenantId: string): Set<string> {
    const hashes = new Set<string>();
    for (const row of runs.byHash.values()) if (row.tenantId === tenantId) hashes.add(row.hash);
    for (const row of results.bySettling.values()) {
      if (row.result.tenantId === tenantId) hashes.add(row.runHash);
    }
    for (const table of [labels, testSets]) {
      for (const { runId } of table.list({ tenantId })) hashes.add(storeHash(tenantId, runId));
    }
    return hashes;
  }

  return {
    async requeue(entries) {
      return entries.filter(({ tenantId, runId, judge, version }) => {
        const run = runs.byHash.get(storeHash(tenantId, runId));
        return run && jobs.add(run, judge, clock.now(), { version });
      }).length;
    },

    async prune({ transcriptsBefore, resultsBefore = -Infinity, limit }) {
      const oldRuns = firstOf(
        runs.idle.values(),
        limit,
        (row) => row.admittedAt < transcriptsBefore && !isSpared(row.hash),
      );
      const oldResults = firstOf(
        results.bySettling.values(),
        limit,
        (row) => row.result.judgedAt < resultsBefore && !isSpared(row.runHash),
      );
      for (const row of oldRuns) runs.delete(row.hash);
      for (const row of oldResults) results.delete(row);
      feedback.deleteWhere(({ at }) => at < transcriptsBefore);
      counts.prune(resultsBefore);
      return { transcripts: oldRuns.length, results: oldResults.length };
    },

    async erase({ tenantId, runId }) {
      feedback.deleteWhere(
        (each) => each.tenantId === tenantId && each.runId === (runId ?? each.runId),
      );
      if (runId !== undefined) return Number(eraseRun(storeHash(tenantId, runId)));
      state.erase(tenantId);
      counts.erase(tenantId);
      return [...runsOf(tenantId)].filter(eraseRun).length;
    },
  };
}
