import assert from "node:assert/strict";
import type { Label, TestSetEntry } from "../../contracts/store/capabilities.js";
import type { Store } from "../../contracts/store/store.js";
import { EVERYTHING, keyOf } from "./maintenance-cases.js";
import {
  addResult,
  admission,
  assertSameItems,
  type Cases,
  listed,
  START,
  TENANT,
} from "./samples.js";
import { AWKWARD_NAMES, AWKWARD_TEXT } from "./text-cases.js";

function label(runId: string, fields: Partial<Label> = {}): Label {
  const opinion = { scale: "stars", score: 75, author: "qa", random: true } as const;
  return { ...keyOf(runId), ...opinion, labelledAt: START, ...fields };
}

function entry(runId: string, fields: Partial<TestSetEntry> = {}): TestSetEntry {
  return { ...keyOf(runId), set: "smoke", example: "good", promotedAt: START, ...fields };
}

export const reviewCases: Cases<Store & Required<Pick<Store, "review">>> = {
  async "lists labels by tenant and run, whether or not the run is stored"({ store, other }) {
    const a = label("a", { comment: AWKWARD_TEXT, scale: "score", score: 100 / 3, random: false });
    const [b, foreign] = [label("b"), label("a", { tenantId: "b" })];
    await store.review.putLabels([]);
    await store.review.putLabels([a, b, foreign]);
    assertSameItems(await other.review.labels({}), [a, b, foreign]);
    assertSameItems(await other.review.labels({ tenantId: TENANT }), [a, b]);
    assertSameItems(await other.review.labels({ runId: "a" }), [a, foreign]);
    assert.deepEqual(await other.review.labels(keyOf("a")), [a]);
  },

  async "an author's new label replaces the old, also within a batch"({ store }) {
    const [last, second] = [label("a", { score: 0 }), label("a", { author: "support" })];
    await store.review.putLabels([label("a", { comment: "First." }), second]);
    await store.review.putLabels([label("a", { score: 25 }), last]);
    assertSameItems(await store.review.labels({}), [last, second]);
  },

  async "a run has one place in each test set"({ store, other }) {
    const [bad, second] = [entry("a", { example: "bad" }), entry("a", { set: "nightly" })];
    const foreign = entry("b", { tenantId: "b" });
    for (const each of [entry("a"), bad, second, foreign]) await store.review.putTestSetEntry(each);
    assertSameItems(await other.review.testSetEntries({}), [bad, second, foreign]);
    assertSameItems(await other.review.testSetEntries({ set: "smoke" }), [bad, foreign]);
    assertSameItems(await other.review.testSetEntries(keyOf("a")), [bad, second]);
    assert.deepEqual(await other.review.testSetEntries({ tenantId: "b" }), [foreign]);
    assert.deepEqual(await other.review.testSetEntries({ runId: "b" }), [foreign]);
  },

  async "any name works as an author or a set"({ store }) {
    for (const name of AWKWARD_NAMES) {
      const labelled = label(name, { tenantId: name, author: name });
      const promoted = entry(name, { tenantId: name, set: name });
      await store.review.putLabels([labelled]);
      await store.review.putTestSetEntry(promoted);
      assert.deepEqual(await store.review.labels(keyOf(name, name)), [labelled]);
      assert.deepEqual(await store.review.testSetEntries({ set: name }), [promoted]);
    }
  },
};

export const reviewMaintenanceCases: Cases<Required<Store>> = {
  async "pruning spares labelled and promoted runs"({ store }) {
    for (const id of ["labelled", "promoted", "plain"]) await addResult(store, id);
    await store.review.putLabels([label("labelled"), label("plain", { tenantId: "b" })]);
    await store.review.putTestSetEntry(entry("promoted"));
    assert.deepEqual(await store.maintenance.prune(EVERYTHING), { transcripts: 1, results: 1 });
    assert.deepEqual(await listed(store), ["promoted", "labelled"]);
    for (const id of ["labelled", "promoted"]) assert.ok(await store.getRun(keyOf(id)));
  },

  async "erasing takes labels and places in test sets"({ store }) {
    await addResult(store, "a");
    const foreign = label("a", { tenantId: "b" });
    await store.review.putLabels([label("a"), label("only labelled"), foreign]);
    for (const id of ["a", "only promoted"]) await store.review.putTestSetEntry(entry(id));
    assert.equal(await store.maintenance.erase(keyOf("a")), 1);
    assertSameItems(await store.review.labels({}), [label("only labelled"), foreign]);
    assert.deepEqual(await store.review.testSetEntries({}), [entry("only promoted")]);
    assert.equal(await store.maintenance.erase({ tenantId: TENANT }), 2);
    assert.deepEqual(await store.review.labels({}), [foreign]);
    assert.deepEqual(await store.review.testSetEntries({}), []);
  },
};

export const takingBackCases: Cases<Required<Store>> = {
  async "a label or a place in a test set goes alone"({ store, other }) {
    const run = { tenantId: TENANT, runId: "a" };
    const label = { ...run, scale: "score", score: 5, random: false, labelledAt: START } as const;
    const entry = { ...run, example: "bad", promotedAt: START } as const;
    await store.admit([admission("a"), admission("a", { tenantId: "b" })]);
    const labels = [
      { ...label, author: "second" },
      { ...label, author: "first", tenantId: "b" },
    ];
    const entries = [
      { ...entry, set: "second" },
      { ...entry, set: "first", tenantId: "b" },
    ];
    await store.review.putLabels([...labels, { ...label, author: "first" }]);
    for (const one of [...entries, { ...entry, set: "first" }]) {
      await store.review.putTestSetEntry(one);
    }
    for (const existed of [true, false]) {
      assert.equal(await other.review.deleteLabel?.({ ...run, author: "first" }), existed);
      assert.equal(await other.review.deleteTestSetEntry?.({ ...run, set: "first" }), existed);
    }
    assertSameItems(await store.review.labels({}), labels);
    assertSameItems(await store.review.testSetEntries({}), entries);
  },
};
