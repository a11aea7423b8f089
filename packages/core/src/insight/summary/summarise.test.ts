import { describe, expect, test } from "vitest";
import { FAILED, SKIPPED, scoredWorld, times } from "../../../test/scored-world.js";
import { HOUR_MS, MINUTE_MS } from "../../contracts/clock.js";
import { compare } from "./compare.js";
import { summarise } from "./summarise.js";

function setUp() {
  const world = scoredWorld();
  return { ...world, runtime: world.process().runtime };
}

describe("summarise", () => {
  test("failures and skips are counted, and stay out of the mean", async () => {
    const { settle, runtime } = setUp();
    await settle([{ score: 100, costUsd: 0.25 }, 50, SKIPPED, { ...FAILED, costUsd: null }]);
    await settle([FAILED], { judge: "tone" });
    const series = { tenantId: "default", agentName: "support", version: "1" };
    expect(await summarise(runtime, {})).toMatchObject([
      { ...series, scored: 2, skipped: 1, failed: 1, mean: 75, costUsd: 0.25, costUnknown: 1 },
      { judge: "tone", scored: 0, failed: 1, mean: null, interval: null },
    ]);
  });

  test("covers the evaluation window by completion time, unless told otherwise", async () => {
    const { settle, runtime, clock } = setUp();
    await settle([100, { score: 0, completedAt: clock.now() - HOUR_MS - 1 }]);
    expect(await summarise(runtime, {})).toMatchObject([{ scored: 1, mean: 100 }]);
    expect(await summarise(runtime, { window: "2h" })).toMatchObject([{ scored: 2, mean: 50 }]);
  });

  test("weighs a score by the inverse of its chance of being judged", async () => {
    const { settle, runtime } = setUp();
    await settle([{ score: 100, inclusionProbability: 0.1 }, 0]);
    expect((await summarise(runtime, {}))[0]?.mean).toBeCloseTo(1000 / 11, 6);
  });

  test("a mean that is exactly on a round number is not a hair below it", async () => {
    const { settle, runtime } = setUp();
    await settle(times(37, 60), { inclusionProbability: 0.07 });
    expect((await summarise(runtime, {}))[0]?.mean).toBe(60);
  });

  test("runs of one conversation count as one for the interval", async () => {
    const { settle, runtime } = setUp();
    for (const [index, score] of [100, 100, 100, 0, 0].entries()) {
      await settle(times(20, score), { conversationId: `c${index}` });
    }
    const [row] = await summarise(runtime, {});
    // The Clopper-Pearson interval for 3 of 5.
    expect(row?.interval?.low).toBeCloseTo(14.66, 2);
    expect(row?.interval?.high).toBeCloseTo(94.73, 2);
  });

  test("groups by metadata and time, and never pools judges", async () => {
    const { settle, runtime, clock } = setUp();
    const start = clock.now();
    await settle([100, 0], { metadata: { release: 2, user: "a" } });
    await settle([{ score: 20, tenantId: "acme" }], { metadata: { release: "2" } });
    await settle([10, { score: 30, judge: "tone" }]);
    await clock.advance(10 * MINUTE_MS);
    await settle([80], { metadata: { release: "2" } });
    const rows = await summarise(runtime, { groupBy: ["metadata.release"], bucket: "10m" });
    expect(rows.map((row) => [row.judge, row.metadata, row.bucketStart, row.mean])).toEqual([
      ["quality", {}, start, 10],
      ["quality", { release: "2" }, start, 40],
      ["quality", { release: "2" }, start + 10 * MINUTE_MS, 80],
      ["tone", {}, start, 30],
    ]);
    expect(rows[0]).not.toHaveProperty("tenantId");
  });

  test.each([
    [{ groupBy: ["release"] }, /groupBy.0: .*"metadata.release"/],
    [{ bucket: 5 }, /bucket: must be at least/],
    [{ tenant: "acme" }, /tenant/],
  ])("refuses %j", async (filter, message) => {
    await expect(summarise(setUp().runtime, filter as never)).rejects.toThrow(message);
  });
});

describe("compare", () => {
  const releases = {
    baseline: { metadata: { release: "1" } },
    candidate: { metadata: { release: "2" } },
  };

  test.each([
    [60, "worse"],
    [85, "inconclusive"],
    [100, "better"],
  ])("90 of 100 against %i of 100 is %s", async (passes, verdict) => {
    const { settle, runtime } = setUp();
    await settle([...times(90, 100), ...times(10, 0)], releases.baseline);
    await settle([...times(passes, 100), ...times(100 - passes, 0)], releases.candidate);
    expect(await compare(runtime, releases)).toMatchObject([
      { baseline: { scored: 100, mean: 90 }, difference: passes - 90, verdict },
    ]);
  });

  test("a side with no scores is inconclusive", async () => {
    const { settle, runtime } = setUp();
    await settle(times(50, 100), releases.baseline);
    expect(await compare(runtime, releases)).toMatchObject([
      { candidate: { scored: 0, mean: null }, difference: null, verdict: "inconclusive" },
    ]);
  });

  test("does not split by what tells the sides apart", async () => {
    const { settle, runtime } = setUp();
    await settle([100, { score: 40, version: "2" }]);
    const rows = await compare(runtime, {
      baseline: { version: "1" },
      candidate: { version: "2" },
    });
    expect(rows).toMatchObject([{ difference: -60 }]);
  });

  test("compares periods", async () => {
    const { settle, runtime, clock } = setUp();
    await settle([100]);
    await clock.advance(3 * HOUR_MS);
    await settle([70]);
    const baseline = { to: clock.now() - HOUR_MS, window: "1d" };
    const rows = await compare(runtime, { window: "1h", baseline, candidate: {} });
    expect(rows).toMatchObject([{ difference: -30 }]);
  });

  test("a side cannot reach another tenant than the shared one", async () => {
    const request = { tenantId: "a", baseline: { tenantId: "b" }, candidate: {} };
    await expect(compare(setUp().runtime, request)).rejects.toThrow(/tenantId is set for both/);
  });
});
