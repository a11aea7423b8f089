import assert from "node:assert/strict";
import { MINUTE_MS } from "../../contracts/clock.js";
import type { Store } from "../../contracts/store/store.js";
import { counted } from "./count-cases.js";
import {
  addResult,
  admission,
  type Cases,
  claim,
  claimOne,
  JUDGE,
  listed,
  resultFor,
  START,
  TENANT,
} from "./samples.js";

export const keyOf = (runId: string, tenantId = TENANT) => ({ tenantId, runId });
export const EVERYTHING = { transcriptsBefore: 2 * START, resultsBefore: 2 * START, limit: 100 };
const jobOf = (runId: string, judge = JUDGE) => ({ ...keyOf(runId), judge });

export const maintenanceCases: Cases<Store & Required<Pick<Store, "maintenance">>> = {
  async "requeues only stored runs, and no job that is pending"({ store, other, clock }) {
    await addResult(store, "a");
    await store.admit([admission("pending", { judges: ["x"] })]);
    await clock.advance(1000);
    const jobs = [jobOf("a"), jobOf("a"), jobOf("a", "y"), jobOf("pending", "x"), jobOf("missing")];
    const [first, second] = await Promise.all([
      store.maintenance.requeue(jobs),
      other.maintenance.requeue(jobs.toReversed()),
    ]);
    assert.equal(first + second, 2);
    const { run, requeued, claims, ageMs, inclusionProbability } = await claimOne(store);
    assert.deepEqual(
      [run.id, requeued, claims, ageMs, inclusionProbability],
      ["a", true, 1, 0, 0.25],
    );
    assert.equal(await store.maintenance.requeue([jobOf("a")]), 0);
  },

  async "a new result supersedes that judge's earlier one, which is kept"({ store }) {
    await addResult(store, "a", { score: 10 });
    await store.maintenance.requeue([jobOf("a"), jobOf("a", "x")]);
    assert.deepEqual(await listed(store), ["a"]);
    for (const [judge, score] of Object.entries({ x: 20, [JUDGE]: 30 })) {
      const job = await claimOne(store, [judge]);
      await store.settle(job, resultFor(job, { score, version: "2" }));
    }
    const read = async (includeSuperseded: boolean) => {
      const { items } = await store.results({ order: "worst", limit: 9, includeSuperseded });
      return items.map(({ score, superseded }) => `${score} ${superseded}`);
    };
    assert.deepEqual(await read(false), ["20 false", "30 false"]);
    assert.deepEqual(await read(true), ["10 true", "20 false", "30 false"]);
  },

  async "prunes old transcripts in batches, and their runs stay duplicates"({ store, clock }) {
    for (const id of ["a", "b", "c"]) await addResult(store, id, { completedAt: 2 * START });
    await clock.advance(1);
    await addResult(store, "recent", { completedAt: 0 });
    for (const transcripts of [2, 1, 0]) {
      const pruned = await store.maintenance.prune({ transcriptsBefore: START + 1, limit: 2 });
      assert.deepEqual(pruned, { transcripts, results: 0 });
    }
    assert.equal(await store.getRun(keyOf("a")), undefined);
    assert.ok(await store.getRun(keyOf("recent")));
    assert.equal((await listed(store)).length, 4);
    assert.deepEqual(await store.admit([admission("a")]), ["duplicate"]);
    assert.equal(await store.maintenance.requeue([jobOf("a")]), 0);
  },

  async "prunes old results and counts, and never reuses an id"({ store, clock }) {
    const resultsBefore = START + MINUTE_MS;
    await addResult(store, "recent", { judgedAt: resultsBefore });
    for (const id of ["a", "b", "c"]) await addResult(store, id);
    const ids = (await store.unseenResults(9)).map(({ id }) => id);
    await store.addCounts([counted(1)]);
    await clock.advance(MINUTE_MS);
    await store.addCounts([counted(10)]);
    for (const results of [2, 1, 0]) {
      const pruned = await store.maintenance.prune({
        transcriptsBefore: 0,
        resultsBefore,
        limit: 2,
      });
      assert.deepEqual(pruned, { transcripts: 0, results });
    }
    assert.deepEqual([await listed(store), await store.counts({})], [["recent"], [counted(10)]]);
    await addResult(store, "new");
    const isOld = (await store.unseenResults(9)).map(({ id }) => ids.includes(id));
    assert.deepEqual(isOld, [true, false]);
  },

  async "pruning spares a run with a pending job, and goes on past it"({ store }) {
    await addResult(store, "pending");
    await addResult(store, "done");
    await store.maintenance.requeue([jobOf("pending", "x")]);
    const pruned = await store.maintenance.prune({ ...EVERYTHING, limit: 1 });
    assert.deepEqual(pruned, { transcripts: 1, results: 1 });
    assert.deepEqual(await listed(store), ["pending"]);
    assert.equal((await claimOne(store, ["x"])).run.id, "pending");
  },

  async "erases a run, which keeps its slot and stays a duplicate"({ store, other }) {
    const caps = [{ key: "cap", limit: 1 }];
    await addResult(store, "a", { tenantId: "b" });
    await store.admit([admission("a", { caps, judges: ["done", "leased", "due"] })]);
    const [done, leased] = [await claimOne(store, ["done"]), await claimOne(store, ["leased"])];
    await store.settle(done, resultFor(done));
    assert.equal(await other.maintenance.erase(keyOf("a")), 1);
    assert.equal(await other.maintenance.erase(keyOf("a")), 0);
    assert.equal(await other.maintenance.erase(keyOf("missing")), 0);
    assert.equal(await store.settle(leased, resultFor(leased)), false);
    assert.equal(await store.getRun(keyOf("a")), undefined);
    assert.deepEqual([await store.queue(), await listed(store, { tenantId: TENANT })], [[], []]);
    assert.equal((await store.unseenResults(9)).length, 1);
    const statuses = await store.admit([admission("a"), admission("b", { caps })]);
    assert.deepEqual(statuses, ["duplicate", "capped"]);
  },

  async "a result that races an erasure does not outlive it"({ store, other }) {
    await store.admit(Array.from({ length: 20 }, (_, index) => admission(`run-${index}`)));
    const settling = (await claim(store)).map((job) => store.settle(job, resultFor(job)));
    await Promise.all([...settling, other.maintenance.erase({ tenantId: TENANT })]);
    assert.deepEqual([await listed(store), await store.queue()], [[], []]);
  },

  async "erases a tenant with its counts and state, and no other"({ store }) {
    await addResult(store, "pruned");
    await store.maintenance.prune({ transcriptsBefore: 2 * START, limit: 9 });
    await addResult(store, "kept", { tenantId: "b" });
    await store.admit([admission("pending")]);
    await store.addCounts([counted(1), counted(1, { tenantId: "b" })]);
    const owners = Object.entries({ mine: TENANT, theirs: "b", shared: undefined });
    await store.writeState(
      owners.map(([key, tenantId]) => ({ key, tenantId, expected: undefined, value: 1 })),
    );
    assert.equal(await store.maintenance.erase({ tenantId: TENANT }), 2);
    assert.deepEqual([await listed(store), await store.queue()], [["kept"], []]);
    assert.deepEqual(await store.counts({}), [counted(1, { tenantId: "b" })]);
    const keys = (await store.readState({ prefix: "" })).map(({ key }) => key);
    assert.deepEqual(keys.sort(), ["shared", "theirs"]);
    const statuses = await store.admit(["pruned", "pending", "new"].map((id) => admission(id)));
    assert.deepEqual(statuses, ["duplicate", "duplicate", "admitted"]);
  },
};
