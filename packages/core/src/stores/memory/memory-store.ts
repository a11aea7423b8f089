import { type Clock, systemClock } from "../../contracts/clock.js";
import { SpotcheckError } from "../../contracts/errors.js";
import type { Admission, AdmissionStatus } from "../../contracts/store/queue.js";
import type { Store } from "../../contracts/store/store.js";
import { runKeyOf } from "../run-key.js";
import { storeHash } from "../store-hash.js";
import { firstOf } from "./first-of.js";
import { memoryHistory } from "./history.js";
import { memoryMaintenance } from "./maintenance.js";
import { conversationHash } from "./run-table.js";
import { emptyTables } from "./tables.js";

export interface MemoryStoreOptions {
  /**
   * Past this many results, the earliest settled go. It also bounds the finished runs that keep
   * their transcript, and the runs that keep their labels. Default: 10,000.
   */
  maxResults?: number | undefined;
  /** For tests. Default: the system's. */
  clock?: Clock | undefined;
}

/**
 * A store that lasts as long as the process, through `close` too. It evicts old data, but never a
 * pending job or its run: the hourly cap and the 24-hour expiry of jobs bound those.
 */
export function memoryStore(options: MemoryStoreOptions = {}): Required<Store> {
  const { maxResults = 10_000, clock = systemClock } = options;
  if (!Number.isInteger(maxResults) || maxResults < 1) {
    throw new SpotcheckError(
      "invalid-config",
      `maxResults must be a whole number of at least 1, but is ${maxResults}.`,
    );
  }
  const tables = emptyTables(maxResults);
  const { runs, jobs, slots, results, state, counts, feedback, labels, testSets } = tables;

  function admit(admission: Admission): AdmissionStatus {
    const now = clock.now();
    const hash = storeHash(admission.run.tenantId, admission.run.id);
    if (runs.knows(hash)) return "duplicate";
    if (!slots.take(admission.caps, now)) return "capped";
    const run = runs.add(hash, admission, now);
    for (const judge of admission.judges) jobs.add(run, judge, now);
    const { judges = [], idleMs = 0 } = admission.conversation ?? {};
    for (const judge of judges) jobs.awaitEnd(run, judge, now, idleMs);
    if (!jobs.byRun.has(hash)) runs.markIdle(run);
    return "admitted";
  }

  function evictResult(): void {
    const earliest = results.bySettling.first;
    if (!earliest || results.bySettling.size <= maxResults) return;
    const { runHash } = earliest;
    results.delete(earliest);
    if (!jobs.byRun.has(runHash) && results.ofRun(runHash).length === 0) runs.delete(runHash);
  }

  return {
    now: async () => clock.now(),
    admit: async (admissions) => admissions.map(admit),
    getRun: async ({ tenantId, runId }) => runs.read(storeHash(tenantId, runId)),

    claim: async (request) => jobs.claim(request, clock.now()),
    async settle(job, result) {
      const run = jobs.finish(job.lease);
      if (!run) return false;
      results.add(run.hash, result);
      evictResult();
      return true;
    },
    release: async (job, release) => jobs.release(job.lease, release, clock.now()),
    queue: async (filter = {}) => jobs.rows(filter, clock.now()),

    results: async (query) => results.page(query),
    unseenResults: async (limit) =>
      firstOf(results.unseen.values(), limit).map((row) => row.result),

    readState: async (query) => state.read(query),
    async writeState(changes, seenResultIds = []) {
      if (!seenResultIds.every((id) => results.unseen.has(id))) return false;
      if (!state.write(changes)) return false;
      for (const id of seenResultIds) results.unseen.delete(id);
      return true;
    },

    addCounts: async (added) => counts.add(added, clock.now()),
    counts: async (query) => counts.totals(query),
    close: async () => {},

    maintenance: memoryMaintenance(tables, clock),
    review: {
      async putLabels(given) {
        for (const label of given) labels.put(label.author, label);
      },
      labels: async (query) => labels.list(query),
      putTestSetEntry: async (entry) => testSets.put(entry.set, entry),
      testSetEntries: async (query) =>
        testSets.list(query).filter(({ set }) => (query.set ?? set) === set),
      deleteLabel: async (label) => labels.delete(label.author, label),
      deleteTestSetEntry: async (entry) => testSets.delete(entry.set, entry),
    },
    history: memoryHistory(results),
    conversations: {
      turns: async (key, limit) =>
        [...(runs.byConversation.get(conversationHash(key)) ?? [])]
          .slice(-limit)
          .reverse()
          .map(({ runId }) => runId),
      end: async (key) => jobs.end(conversationHash(key), clock.now()),
    },
    feedback: {
      put: async (given) => feedback.put(given),
      ofRuns: async (keys) =>
        [...new Set(keys.map(runKeyOf))].flatMap((key) => feedback.byRun.get(key) ?? []),
      list: async (query) => feedback.list(query),
    },
  };
}
