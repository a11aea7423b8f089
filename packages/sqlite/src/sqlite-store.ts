import { resolve } from "node:path";
import { type Clock, SpotcheckError, type Store } from "@spotcheck/core";
import { claim } from "./claim.js";
import { Connection } from "./connection.js";
import { sqliteConversations } from "./conversations.js";
import { addCounts, totalCounts } from "./counts.js";
import { erase } from "./erase.js";
import { sqliteFeedback } from "./feedback.js";
import { sqliteHistory } from "./history.js";
import { enqueue, finish, queueRows, release } from "./jobs.js";
import { IN_MEMORY } from "./open-file.js";
import { pruner } from "./prune.js";
import { addResult, resultPage, unseenResults } from "./results.js";
import { sqliteReview } from "./review.js";
import { admit, getRun } from "./runs.js";
import { readState, writeState } from "./state.js";

export interface SqliteStoreOptions {
  /** The file, on a local disk. It and its folder are created on first use. Or `":memory:"`. */
  path: string;
  /** For tests. Default: the system's. */
  clock?: Clock | undefined;
}

/** A durable store in one file, which several processes on one machine can share. */
export function sqliteStore(options: SqliteStoreOptions): Required<Store> {
  const path: unknown = options?.path;
  if (typeof path !== "string" || path.trim() === "") {
    throw new SpotcheckError(
      "invalid-config",
      'sqliteStore needs a path, as in sqliteStore({ path: "spotcheck.db" }).',
    );
  }
  const file = new Connection(path === IN_MEMORY ? path : resolve(path));
  const now = (): number => Math.floor((options.clock ?? Date).now());

  return {
    now: async () => now(),
    admit: (admissions) => file.write((db) => admissions.map((each) => admit(db, each, now()))),
    getRun: (key) => file.use((db) => getRun(db, key)),

    claim: (request) => file.write((db) => claim(db, request, now())),
    settle: (job, result) =>
      file.write((db) => {
        const held = finish(db, job);
        if (held) addResult(db, result);
        return held;
      }),
    release: (job, given) => file.write((db) => release(db, job, given, now())),
    queue: (filter) => queueRows(file, filter ?? {}, now()),

    results: (query) => resultPage(file, query),
    unseenResults: (limit) => file.use((db) => unseenResults(db, limit)),

    readState: (query) => readState(file, query),
    writeState: (changes, seen = []) => file.write((db) => writeState(db, changes, seen)),

    addCounts: (counts) => file.write((db) => addCounts(db, counts, now())),
    counts: (query) => totalCounts(file, query, now()),
    close: () => file.close(),

    maintenance: {
      requeue: (jobs) =>
        file.write(
          (db) => jobs.filter((job) => enqueue(db, { ...job, requeued: true }, now())).length,
        ),
      prune: pruner(file, now),
      erase: (target) => erase(file, target),
    },
    review: sqliteReview(file),
    history: sqliteHistory(file, now),
    conversations: sqliteConversations(file, now),
    feedback: sqliteFeedback(file),
  };
}
