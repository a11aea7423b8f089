import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ScoreTally } from "./score-tally.js";

function estimateOf(
  runs: { score: number; inclusionProbability?: number; conversationId?: string }[],
) {
  const tally = new ScoreTally();
  for (const run of runs) tally.add({ tenantId: "t", inclusionProbability: 1, ...run });
  return tally.estimate() ?? expect.unreachable();
}

const passesOf = (passes: number, n: number) =>
  Array.from({ length: n }, (_, index) => ({ score: index < passes ? 100 : 0 }));

/** The chance of at least `passes` in `n`, summed term by term. */
function binomialTail(passes: number, n: number, rate: number): number {
  let [logTerm, sum] = [n * Math.log(rate), 0];
  for (let k = n; k >= passes; k--) {
    sum += Math.exp(logTerm);
    logTerm += Math.log((k / (n - k + 1)) * ((1 - rate) / rate));
  }
  return sum;
}

test.each([
  [1, 2],
  [1, 30],
  [21, 30],
  [700, 1000],
  [3, 50_000],
  [9000, 50_000],
  [30_000, 50_000],
])("%i passes of %i get the exact binomial interval", (passes, n) => {
  const { low, high } = estimateOf(passesOf(passes, n)).interval;
  expect(binomialTail(passes, n, low / 100)).toBeCloseTo(0.025, 3);
  expect(binomialTail(passes + 1, n, high / 100)).toBeCloseTo(0.975, 3);
});

test("equal scores leave room for a failure not yet seen", () => {
  const { interval } = estimateOf(passesOf(20, 20));
  expect(interval.low).toBeCloseTo(100 * 0.025 ** (1 / 20), 4);
  expect(interval.high).toBe(100);
  expect(estimateOf([{ score: 100 }]).interval.low).toBeCloseTo(2.5, 4);
});

test("any interval holds its mean, lies on the scale, and is only widened by conversations", async () => {
  const run = fc.record({
    score: fc.oneof(fc.constantFrom(0, 100), fc.double({ min: 0, max: 100, noNaN: true })),
    inclusionProbability: fc.constantFrom(1, 0.3, 0.05, 1e-5),
    conversationId: fc.constantFrom("a", "b", "c"),
  });
  const property = fc.property(fc.array(run, { minLength: 1, maxLength: 40 }), (runs) => {
    const { mean, interval } = estimateOf(runs);
    const apart = estimateOf(runs.map((each) => ({ ...each, conversationId: undefined }))).interval;
    const inOrder = [0, interval.low, apart.low, mean, apart.high, interval.high, 100];
    expect(inOrder).toEqual(inOrder.toSorted((a, b) => a - b));
    expect(inOrder.every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
