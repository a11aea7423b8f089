import { expect, test } from "vitest";
import { funnelSteps } from "./funnel-steps.js";

test("every run that is not judged is under a reason, even one that is new", () => {
  const counts = {
    admitted: 10,
    "not-sampled": 70,
    "filtered:agent": 10,
    capped: 6,
    "dropped:new": 4,
  };
  const queue = [{ judge: "a", due: 1, leased: 0, delayed: 0, held: 1, oldestDueMs: 0 }];
  const row = {
    judge: "a",
    scored: 5,
    skipped: 3,
    failed: 0,
    mean: 1,
    interval: null,
    costUsd: 0,
    costUnknown: 0,
  };
  expect(funnelSteps({ counts, queue, pending: 2, budgets: [], pauses: [] }, [row])).toMatchObject([
    { count: 100, share: 1, losses: [{ count: 70 }, { count: 10 }] },
    {
      count: 20,
      share: 0.2,
      losses: [
        { count: 6, isFault: false },
        { name: "dropped:new", isFault: true },
      ],
    },
    { count: 10, share: 0.1, losses: [{ count: 3 }, { count: 2 }] },
    { count: 5, share: 0.05 },
  ]);
});
