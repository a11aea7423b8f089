import { expect, test, vi } from "vitest";
import { FAILED, scoredWorld } from "../../test/scored-world.js";
import { settleJob } from "./settle-job.js";

test("a store without history is given the standing score in place of a failure", async () => {
  const { store, settle, admit } = scoredWorld();
  await settle([{ runId: "a", score: 80 }]);
  const identity = await admit({ runId: "a" });
  const [job] = await store.claim({ judges: ["quality"], limit: 1, leaseMs: 1000 });
  const plain = { ...store, history: undefined, settle: vi.fn(store.settle) };
  await settleJob(plain, job, { ...identity, ...FAILED, version: "2" });
  expect(plain.settle.mock.calls[0][1]).toMatchObject({ score: 80, version: "1", rejudged: true });
});
