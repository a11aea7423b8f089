import assert from "node:assert/strict";
import type { Json } from "../../contracts/json.js";
import type { StateChange, StateEntry } from "../../contracts/store/records.js";
import type { Store } from "../../contracts/store/store.js";
import { updateState } from "../../stores/update-state.js";
import { addResult, assertSameItems, type Cases, race, START } from "./samples.js";

const create = (key: string, value: Json = 1): StateChange => ({ key, expected: undefined, value });
const read = async (store: Store, key: string): Promise<StateEntry | undefined> =>
  (await store.readState({ keys: [key] }))[0];
const unseen = async (store: Store, limit = 9): Promise<string[]> =>
  (await store.unseenResults(limit)).map((result) => result.runId);

export const stateCases: Cases = {
  async "holds any JSON value"({ store, other }) {
    const values = [null, false, 0, 0.1 + 0.2, "", "text", [], [1, [2]], { a: { b: null } }];
    assert.equal(await store.writeState([]), true);
    assert.equal(await store.writeState(values.map((value, at) => create(`k${at}`, value))), true);
    for (const [at, value] of values.entries()) {
      assert.deepEqual((await read(other, `k${at}`))?.value, value);
    }
    assert.deepEqual(await other.readState({ keys: [] }), []);
    assert.equal((await other.readState({ keys: ["k0", "missing", "k1"] })).length, 2);
  },

  async "a prefix is plain text, and minds letter case"({ store }) {
    const keys = ["a", "a/", "a/1", "a/\u{10FFFF}z", "a0", "A/1", "a%/1", "a_/1", "a\\/1", "ab/1"];
    await store.writeState(keys.map((key) => create(key)));
    for (const prefix of ["", "a/", "a%", "a_", "a\\", "a*", "b"]) {
      assertSameItems(
        (await store.readState({ prefix })).map((entry) => entry.key),
        keys.filter((key) => key.startsWith(prefix)),
      );
    }
  },

  async "writes only at the expected revision, and never repeats one"({ store, other }) {
    const write = (expected: string | undefined, value: Json | undefined) =>
      other.writeState([{ key: "k", expected, value }]);
    await write(undefined, 1);
    const first = (await read(store, "k"))?.revision;
    assert.equal(await write(undefined, 2), false);
    assert.equal(await write(first, 1), true);
    const second = (await read(store, "k"))?.revision;
    assert.equal(await write(first, 3), false);
    assert.equal(await write(first, undefined), false);
    assert.equal(await write(undefined, undefined), false);
    assert.equal(await write(second, undefined), true);
    assert.equal(await write(second, 4), false);
    assert.equal(await write(undefined, undefined), true);
    assert.equal(await read(store, "k"), undefined);
    assert.equal(await write(undefined, 1), true);
    assert.equal(new Set([first, second, (await read(store, "k"))?.revision]).size, 3);
  },

  async "applies all changes or none"({ store }) {
    await store.writeState([create("m")]);
    assert.equal(await store.writeState([create("a"), create("m", 2), create("z")]), false);
    const entries = await store.readState({ prefix: "" });
    assert.deepEqual(
      entries.map(({ key, value }) => [key, value]),
      [["m", 1]],
    );
  },

  async "one of many racers creates an entry"({ store, other }) {
    const won = await race([store, other], 10, (racer, at) => racer.writeState([create("k", at)]));
    assert.equal(won.filter(Boolean).length, 1);
    assert.equal((await read(store, "k"))?.value, won.indexOf(true));
  },

  async "racing updates in opposite orders lose nothing"({ store, other }) {
    await race([store, other], 12, (racer, index) => {
      const keys = index % 2 ? ["a", "b"] : ["b", "a"];
      return updateState<number, undefined>(racer, keys, (values) => ({
        answer: undefined,
        writes: keys.map((key) => ({ key, value: (values.get(key) ?? 0) + 1 })),
      }));
    });
    assert.deepEqual([(await read(store, "a"))?.value, (await read(store, "b"))?.value], [12, 12]);
  },

  async "unseen results come whole, in the order of settling"({ store, other }) {
    const first = await addResult(store, "a", { completedAt: START + 1, reason: "Fine." });
    await addResult(store, "b", { completedAt: START + 2 });
    await addResult(store, "c", { status: "skipped", score: null, reason: "No tools." });
    assert.deepEqual(await unseen(other, 2), ["a", "b"]);
    const [a, b] = await other.unseenResults(9);
    assert.ok(a && b);
    assert.deepEqual(a, { ...first, id: a.id, superseded: false });
    assert.equal(await other.writeState([], [b.id]), true);
    assert.deepEqual(await unseen(store), ["a", "c"]);
  },

  async "results are marked as seen only together with the changes"({ store }) {
    await addResult(store, "a");
    await addResult(store, "b");
    const ids = (await store.unseenResults(9)).map(({ id }) => id);
    assert.equal(await store.writeState([create("k")], ids.slice(0, 1)), true);
    assert.equal(await store.writeState([create("k")], ids.slice(1)), false);
    assert.equal(await store.writeState([create("new")], ids), false);
    assert.deepEqual(await unseen(store), ["b"]);
    assert.equal(await read(store, "new"), undefined);
  },

  async "one of many racers marks results as seen"({ store, other }) {
    for (const id of ["a", "b", "c"]) await addResult(store, id);
    const ids = (await store.unseenResults(9)).map(({ id }) => id);
    const won = await race([store, other], 10, (racer, index) =>
      racer.writeState([create(`k${index}`)], index % 2 ? ids : ids.toReversed()),
    );
    assert.equal(won.filter(Boolean).length, 1);
    assert.equal((await store.readState({ prefix: "k" })).length, 1);
  },
};
