import assert from "node:assert/strict";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../contracts/clock.js";
import type { Result } from "../../contracts/result.js";
import type { Store } from "../../contracts/store/store.js";
import {
  addResult,
  admission,
  assertSameItems,
  type Cases,
  claimOne,
  JUDGE,
  LEASE_MS,
  resultFor,
  START,
  TENANT,
} from "./samples.js";

type Whole = Required<Store>;

const RUN = { tenantId: TENANT, runId: "a" };
const FAILED = { status: "failed", score: null, code: "timeout", reason: "Too slow." } as const;
const SKIPPED = { status: "skipped", score: null, reason: "No tool was called." } as const;
const SPANS_MS = [5 * MINUTE_MS, HOUR_MS, DAY_MS];
const EVER = { from: -8e15, to: 8e15, limit: 100 };
const EMPTY = { due: 0, leased: 0, delayed: 0, held: 0, oldestDueMs: 0 };

/** Puts a rollup of each length at `START`, and one just before it. */
async function putRollups({ history }: Whole, stamp: string): Promise<void> {
  for (const spanMs of SPANS_MS) {
    for (const start of [START - spanMs, START]) {
      await history.putRollup({ name: "all", spanMs }, { start, sums: [] }, stamp);
    }
  }
}

/** For each length, where the rollups that are left start, in spans from `START`. */
function rollupsLeft({ history }: Whole): Promise<number[][]> {
  return Promise.all(
    SPANS_MS.map(async (spanMs) =>
      (await history.rollups({ name: "all", spanMs }, EVER)).map(
        ({ start }) => (start - START) / spanMs,
      ),
    ),
  );
}

async function judgeAgain(store: Whole, fields: Partial<Result>): Promise<void> {
  await store.maintenance.requeue([{ ...RUN, judge: JUDGE }]);
  const job = await claimOne(store);
  assert.equal(await store.settle(job, resultFor(job, fields)), true);
}

export const historyCases: Cases<Whole> = {
  async "rollups come back by name, length and time, the latest first"({ store, other }) {
    const series = { name: "all", spanMs: HOUR_MS };
    const stamp = await store.history.stamp();
    const at = (hour: number, sums = [`\0\ud800 ${hour}`, 1 / 3]) => ({
      start: START + hour * HOUR_MS,
      sums,
    });
    await store.history.putRollup(series, at(2, []), stamp);
    for (const hour of [1, 3, 0, 2]) await store.history.putRollup(series, at(hour), stamp);
    await store.history.putRollup({ ...series, name: "other" }, at(1, []), stamp);
    await store.history.putRollup({ ...series, spanMs: DAY_MS }, at(0, []), stamp);

    const range = { from: START, to: START + 3 * HOUR_MS, limit: 10 };
    assert.deepEqual(await other.history.rollups(series, range), [at(2), at(1), at(0)]);
    assert.deepEqual(await other.history.rollups(series, { ...range, limit: 1 }), [at(2)]);
  },

  async "a new result deletes the rollups that cover it"({ store, other }) {
    await putRollups(store, await store.history.stamp());
    await addResult(other, "a", { completedAt: START + 5 * MINUTE_MS });
    assert.deepEqual(await rollupsLeft(store), [[0, -1], [-1], [-1]]);
  },

  async "a rollup is not kept if its span changed after the stamp"({ store, other }) {
    await addResult(other, "earlier", { completedAt: START - 1 });
    const stamp = await store.history.stamp();
    await addResult(other, "a", { completedAt: START + HOUR_MS - 1 });
    await putRollups(store, stamp);
    assert.deepEqual(await rollupsLeft(store), [[0, -1], [-1], [-1]]);
  },

  async "gives the scores of conversations, with ids that rise"({ store }) {
    await addResult(store, "a", { conversationId: "c" });
    await addResult(store, "b", { conversationId: "c", judge: "other" });
    await addResult(store, "failed", { conversationId: "c", ...FAILED });
    await addResult(store, "stranger", { conversationId: "c", tenantId: "b" });
    await addResult(store, "elsewhere", { conversationId: "d" });
    await addResult(store, "none");
    const keys = [{ tenantId: TENANT, conversationId: "c" }];
    const found = await store.history.conversationScores(keys, 10);
    const inOrder = found.toSorted((a, b) => Number(a.id) - Number(b.id));
    assert.deepEqual(
      inOrder.map(({ runId }) => runId),
      ["a", "b"],
    );
    assert.equal((await store.history.conversationScores(keys, 1)).length, 1);
  },

  async "a draw can give any result first"({ store }) {
    assert.deepEqual(await store.history.drawResults(5), []);
    for (const id of ["a", "b", "c"]) await addResult(store, id);
    const firsts = new Set<string | undefined>();
    for (let draws = 0; draws < 200 && firsts.size < 3; draws++) {
      firsts.add((await store.history.drawResults(20))[0]?.runId);
    }
    assertSameItems([...firsts], ["a", "b", "c"]);
  },

  async "a claim and the queue keep to the runs that are named"({ store }) {
    await store.admit([
      admission("b"),
      admission("a", { tenantId: "b" }),
      admission("a", { judges: [JUDGE, "other"] }),
    ]);
    const request = { judges: [JUDGE], limit: 10, leaseMs: LEASE_MS };
    assert.deepEqual(await store.claim({ ...request, runs: [] }), []);
    const jobs = await store.claim({ ...request, runs: [RUN] });
    assert.deepEqual(
      jobs.map(({ run }) => [run.tenantId, run.id]),
      [[TENANT, "a"]],
    );
    assert.deepEqual(await store.claim({ ...request, runs: [RUN] }), []);
    assertSameItems(await store.queue({ runs: [RUN] }), [
      { ...EMPTY, judge: JUDGE, leased: 1 },
      { ...EMPTY, judge: "other", due: 1 },
    ]);
    assert.deepEqual(await store.queue({ runs: [] }), []);
  },
};

export const historyMaintenanceCases: Cases<Whole> = {
  async "a failure supersedes only a failure"({ store }) {
    const current = async (): Promise<unknown[]> =>
      (await store.results({ order: "newest", limit: 10 })).items.map((result) => result.version);
    await addResult(store, "a", FAILED);
    const steps = [
      [{ version: "2", ...FAILED }, "2"],
      [{ version: "3" }, "3"],
      [{ version: "4", ...FAILED }, "3"],
      [{ version: "5", ...SKIPPED }, "5"],
      [{ version: "6", ...FAILED }, "5"],
    ] as const;
    for (const [fields, standing] of steps) {
      await judgeAgain(store, fields);
      assert.deepEqual(await current(), [standing]);
    }
    assert.equal((await store.unseenResults(10)).length, 6);
  },

  async "a job waits for the version that it asks for"({ store, clock }) {
    const claim = (version: string) =>
      store.claim({ judges: ["other", JUDGE], versions: ["2", version], limit: 9, leaseMs: 1 });
    const requeue = (version?: string) =>
      store.maintenance.requeue([{ ...RUN, judge: JUDGE, version }]);
    await addResult(store, "a");
    await store.admit([admission("b")]);
    assert.deepEqual([await requeue("3"), await requeue("3"), await requeue()], [1, 0, 0]);
    assert.equal(await requeue("2"), 1);
    assertSameItems(await store.queue(), [
      { ...EMPTY, judge: JUDGE, due: 1 },
      { ...EMPTY, judge: JUDGE, version: "2", due: 1 },
    ]);
    assert.deepEqual(
      (await claim("1")).map(({ run }) => run.id),
      ["b"],
    );
    assert.deepEqual(
      (await claim("2")).map(({ run, version }) => [run.id, version]),
      [["a", "2"]],
    );
    await clock.advance(HOUR_MS);
    assert.equal((await store.claim({ overdueMs: 1, limit: 9, leaseMs: 1 })).length, 2);
  },

  async "judging again, pruning and erasing delete the rollups that they touch"({ store, clock }) {
    await addResult(store, "a");
    await addResult(store, "b");
    await addResult(store, "c", { tenantId: "b" });
    await addResult(store, "d", { judgedAt: START - 1 });
    await clock.advance(1);
    const changes = [
      () => judgeAgain(store, {}),
      () => store.maintenance.prune({ transcriptsBefore: 0, resultsBefore: START, limit: 10 }),
      () => store.maintenance.erase({ tenantId: TENANT, runId: "b" }),
      () => store.maintenance.erase({ tenantId: "b" }),
    ];
    for (const change of changes) {
      const stamp = await store.history.stamp();
      await putRollups(store, stamp);
      assert.deepEqual((await rollupsLeft(store))[2], [0, -1]);
      await change();
      await putRollups(store, stamp);
      assert.deepEqual(await rollupsLeft(store), [[-1], [-1], [-1]]);
    }
  },
};
