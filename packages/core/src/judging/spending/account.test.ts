import { expect, it, vi } from "vitest";
import { asking, harness, runsOf } from "../../../test/harness.js";
import { scriptedModel } from "../../testing/index.js";

it("keeps one tab open over waves of calls, and then gives back what is left of it", async () => {
  const { spotcheck, store } = harness({
    judges: [asking(scriptedModel("50", { maxOutputTokens: 20 }))],
    prices: { costUsd: (_, { outputTokens }) => outputTokens / 100 },
    options: { maxScoresPerHour: 400, budget: { usdPerDay: 100_000 } },
  });
  const writeState = vi.spyOn(store, "writeState");
  for (const run of runsOf(400)) spotcheck.observe(run);
  await spotcheck.drain();

  const writes = writeState.mock.calls.filter(([[change]]) => change?.key.startsWith("budget"));
  expect(writes.length).toBeLessThan(20);
  expect(await store.readState({ prefix: "budget" })).toMatchObject([{ value: { open: [] } }]);
  expect((await spotcheck.status()).budgets).toMatchObject([{ used: 40 }]);
});
