import { expect, test } from "vitest";
import { resultSteps, runSteps } from "./funnel-steps.js";

test("every run that is not judged is under a reason, even one that is new", () => {
  const counts = {
    admitted: 10,
    "not-sampled": 70,
    "filtered:agent": 10,
    capped: 6,
    "dropped:new": 4,
  };
  expect(runSteps(counts)).toMatchObject([
    { count: 100, losses: [{ count: 70 }, { count: 10 }] },
    {
      count: 20,
      losses: [
        { count: 6, isFault: false },
        { name: "dropped:new", isFault: true },
      ],
    },
    { count: 10, losses: [] },
  ]);
});

test("results add up by themselves, over all judges", () => {
  const row = {
    scored: 5,
    skipped: 3,
    failed: 0,
    mean: 1,
    interval: null,
    costUsd: 0,
    costUnknown: 0,
  };
  expect(resultSteps(["a", "b"].map((judge) => ({ ...row, judge })))).toMatchObject([
    { count: 16, losses: [{ count: 6, status: "skipped" }] },
    { count: 10 },
  ]);
});

test("priority runs are outside the sample, and are counted apart", () => {
  const counts = { admitted: 10, "not-sampled": 85, "admitted:priority": 3, "capped:priority": 2 };
  expect(runSteps(counts)).toMatchObject([
    { count: 100, losses: [{ count: 90 }] },
    { count: 10, losses: [] },
    { count: 10 },
    { name: "Picked as priority", count: 5, losses: [{ count: 2 }] },
  ]);
});
