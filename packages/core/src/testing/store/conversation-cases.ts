import assert from "node:assert/strict";
import { MINUTE_MS } from "../../contracts/clock.js";
import type { Result } from "../../contracts/result.js";
import type { Feedback } from "../../contracts/store/feedback.js";
import type { Admission } from "../../contracts/store/queue.js";
import type { Store } from "../../contracts/store/store.js";
import {
  addResult,
  admission,
  assertSameItems,
  type Cases,
  claim,
  claimOne,
  JUDGE,
  listed,
  race,
  resultFor,
  START,
  TENANT,
} from "./samples.js";

const KEY = { tenantId: TENANT, conversationId: "c" };
const WHOLE = { conversationId: "c", scope: "conversation" } as const;
const FAILED = { status: "failed", score: null, code: "timeout", reason: "Too slow." } as const;

function turn(id: string, fields: Parameters<typeof admission>[1] = {}): Admission {
  return {
    ...admission(id, { conversationId: "c", judges: [], ...fields }),
    conversation: { judges: [JUDGE], idleMs: MINUTE_MS },
  };
}

async function claimed(store: Store): Promise<string[]> {
  return (await claim(store)).map(({ run }) => run.id).sort();
}

export const conversationCases: Cases<Required<Store>> = {
  async "each turn takes over the conversation's job, and starts its wait anew"({ store, clock }) {
    await store.admit([turn("a"), turn("stranger", { tenantId: "b" })]);
    await clock.advance(MINUTE_MS - 1);
    await store.admit([turn("b"), turn("a"), turn("x", { caps: [{ key: "k", limit: 0 }] })]);
    assert.deepEqual(await store.queue({ tenantId: TENANT }), [
      { judge: JUDGE, due: 0, leased: 0, delayed: 0, held: 1, oldestDueMs: 0 },
    ]);
    await clock.advance(1);
    const stranger = await claimOne(store);
    await store.settle(stranger, resultFor(stranger));
    assert.equal(stranger.run.id, "stranger");
    await clock.advance(MINUTE_MS - 1);
    const job = await claimOne(store);
    assert.deepEqual([job.run.id, job.ageMs, job.waitedMs], ["b", MINUTE_MS, 0]);

    await store.admit([turn("c")]);
    assert.equal(await store.settle(job, resultFor(job, WHOLE)), false);
  },

  async "turns that race leave one job"({ store, other }) {
    await race([store, other], 12, (one, index) => one.admit([turn(`t${index}`)]));
    assert.equal((await store.conversations.end(KEY)).length, 1);
    assert.equal((await claimed(store)).length, 1);
  },

  async "ending makes its own jobs due, and leaves a lease alone"({ store, other }) {
    await store.admit([
      turn("a"),
      turn("b", { conversationId: "d" }),
      turn("c", { tenantId: "b" }),
    ]);
    for (const due of [["a"], []]) {
      assert.deepEqual(await other.conversations.end(KEY), [{ tenantId: TENANT, runId: "a" }]);
      assert.deepEqual(await claimed(store), due);
    }
    assert.deepEqual(await other.conversations.end({ ...KEY, conversationId: "none" }), []);
  },

  async "lists the turns of one tenant's conversation, the last admitted first"({ store }) {
    await store.admit([turn("b"), admission("a", { conversationId: "c" }), admission("none")]);
    await store.admit([turn("stranger", { tenantId: "b" }), turn("c")]);
    assert.deepEqual(await store.conversations.turns(KEY, 10), ["c", "a", "b"]);
    assert.deepEqual(await store.conversations.turns(KEY, 1), ["c"]);
  },

  async "a conversation has one current result of each judge"({ store }) {
    const add = (id: string, fields: Partial<Result>) =>
      addResult(store, id, { ...WHOLE, ...fields });
    await add("stranger", { tenantId: "b" });
    await add("other", { judge: "other" });
    await add("a", { completedAt: START - 1 });
    await add("b", {});
    await add("c", FAILED);
    assert.deepEqual(await listed(store), ["b", "other", "stranger"]);
  },
};

export const conversationMaintenanceCases: Cases<Required<Store>> = {
  async "erasing a turn deletes what was said of its conversation"({ store }) {
    await store.admit([admission("a", { conversationId: "c", judges: [] })]);
    await addResult(store, "turn", { conversationId: "c", judge: "other" });
    await addResult(store, "whole", WHOLE);
    await addResult(store, "stranger", { ...WHOLE, tenantId: "b" });
    await store.maintenance.erase({ tenantId: TENANT, runId: "a" });
    assert.deepEqual(await listed(store, { includeSuperseded: true }), ["stranger", "turn"]);
    assert.deepEqual(await store.conversations.turns(KEY, 10), []);
  },
};

const given = (runId: string, fields: Partial<Feedback> = {}): Feedback => ({
  ...{ tenantId: TENANT, runId, positive: true, at: START },
  ...fields,
});

export const feedbackCases: Cases<Required<Store>> = {
  async "a run has one, stored or not"({ store, other }) {
    const last = given("a", {
      positive: false,
      comment: "\0\ud800",
      agentName: "x",
      at: START + 1,
    });
    for (const each of [given("a"), given("a", { tenantId: "b" }), last]) {
      await store.feedback.put(each);
    }
    const runs = ["a", "none"].map((runId) => ({ tenantId: TENANT, runId }));
    assert.deepEqual(await other.feedback.ofRuns(runs), [last]);
    assert.deepEqual(await other.feedback.list({ tenantId: TENANT, limit: 10 }), [last]);
  },

  async "pages go from the latest, with no repeat and no gap"({ store }) {
    const tied = ["a", "b", "c"].map((id) => given(id));
    const [early, late] = [given("d", { at: START - 1 }), given("e", { at: START + 1 })];
    for (const each of [early, ...tied, late]) await store.feedback.put(each);
    const pages: Feedback[] = [];
    for (let page = 0; page < 4; page++) {
      pages.push(...(await store.feedback.list({ after: pages.at(-1), limit: 2 })));
    }
    assertSameItems(pages, [late, ...tied, early]);
    assert.deepEqual([pages[0], pages[4]], [late, early]);
    assertSameItems(await store.feedback.list({ from: START, to: START + 1, limit: 10 }), tied);
  },
};

export const feedbackMaintenanceCases: Cases<Required<Store>> = {
  async "it is erased and pruned, even with no run"({ store }) {
    const all = [given("a"), given("b"), given("c", { tenantId: "b" }), given("d", { at: 1 })];
    for (const each of all) await store.feedback.put(each);
    await store.maintenance.erase({ tenantId: TENANT, runId: "a" });
    await store.maintenance.erase({ tenantId: "b" });
    await store.maintenance.prune({ transcriptsBefore: START, limit: 10 });
    assert.deepEqual(await store.feedback.list({ limit: 10 }), [given("b")]);
  },
};
