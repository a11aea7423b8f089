import type { Store } from "@spotcheck/core";
import { Connection } from "./connection.js";
import { postgresConversations } from "./conversations.js";
import { addCounts, totalCounts } from "./counts.js";
import { erase } from "./erase.js";
import { postgresFeedback } from "./feedback.js";
import { postgresHistory } from "./history.js";
import { claim, queueRows, release } from "./jobs.js";
import { type PostgresStoreOptions, readOptions } from "./options.js";
import { pruner } from "./prune.js";
import { resultPage, unseenResults } from "./results.js";
import { postgresReview } from "./review.js";
import { admit, getRun, requeue } from "./runs.js";
import { type Ending, settle } from "./settle.js";
import { readState, writeState } from "./state.js";
import { WriteQueue } from "./write-queue.js";

/** A store for a fleet. It connects and migrates on first use, and goes by the database's clock. */
export function postgresStore(options: PostgresStoreOptions): Required<Store> {
  const db = new Connection(readOptions(options));
  const endings = new WriteQueue<Ending, boolean>((all) => db.step((sql) => settle(sql, all)));
  return {
    now: () => db.read((sql) => sql.now()),
    admit: (admissions) => db.step((sql) => admit(sql, admissions)),
    getRun: (key) => db.read((sql) => getRun(sql, key)),

    claim: (request) => db.step((sql) => claim(sql, request)),
    settle: (job, result) => endings[result.scope ? "alone" : "add"]({ job, result }),
    release: (job, given) => db.step((sql) => release(sql, job, given)),
    queue: (filter) => db.read((sql) => queueRows(sql, filter ?? {})),

    results: (query) => db.read((sql) => resultPage(sql, query)),
    unseenResults: (limit) => db.read((sql) => unseenResults(sql, limit)),

    readState: (query) => db.read((sql) => readState(sql, query)),
    writeState: (changes, seen = []) => writeState(db, changes, seen),

    addCounts: (counts) => db.step((sql) => addCounts(sql, counts)),
    counts: (query) => db.read((sql) => totalCounts(sql, query)),
    close: () => endings.emptied().then(() => db.close()),

    maintenance: {
      requeue: (jobs) => db.write((sql) => requeue(sql, jobs)),
      prune: pruner(db),
      erase: (target) => erase(db, target),
    },
    review: postgresReview(db),
    history: postgresHistory(db),
    conversations: postgresConversations(db),
    feedback: postgresFeedback(db),
  };
}
