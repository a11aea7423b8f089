import { expect, it } from "vitest";
import { CachePlanner } from "./cache-points.js";

const NONE = { system: false, promptChars: 0 };
const about = (policy: string, rest = "Hello") => ({
  system: "Grade it.",
  prompt: policy + rest,
  schema: {},
  stableChars: policy.length,
});

it("marks a prefix only when it was last sent within the cache's lifetime", () => {
  const planner = new CachePlanner(300);
  expect(planner.forCall(about("Be kind."), 0)).toEqual(NONE);
  expect(planner.forCall(about("Be kind.", "Hi"), 299)).toEqual({ system: true, promptChars: 8 });
  expect(planner.forCall(about("Be brief."), 300)).toEqual({ system: true, promptChars: 0 });
  expect(planner.forCall({ ...about("Be kind."), schema: { type: "object" } }, 301)).toEqual(NONE);
  expect(planner.forCall(about("Be kind."), 600)).toEqual(NONE);
});

it.each([
  ["Be kind.", 8],
  ["Be kind.\n", 8],
  ["  Hello", 2],
  ["a😀b", 2],
  ["Hello", -2],
  ["Hello", Number.NaN],
])("does not split %j at %d", (prompt, stableChars) => {
  const planner = new CachePlanner(300);
  const request = { ...about(""), prompt, stableChars };
  planner.forCall(request, 0);
  expect(planner.forCall(request, 1)).toEqual({ system: true, promptChars: 0 });
});

it("marks in a batch what four requests share, until two batches in a row lose by it", () => {
  const planner = new CachePlanner(300);
  const batch = [...Array(4).fill(about("Be kind.")), ...Array(3).fill(about("Be brief."))];
  const marked = (now: number) => planner.forBatch(batch, now).map((each) => each.promptChars);
  const usage = { inputTokens: 3000, outputTokens: 1, cacheReadTokens: 1000 };
  const lost = [{ ...usage, cacheWriteTokens: 1000, cacheWrite1hTokens: 1000 }];
  for (const usages of [lost, [{ ...usage, cacheWriteTokens: 1000 }], lost]) {
    planner.noteBatch(usages, 0);
  }
  expect(marked(0)).toEqual([8, 8, 8, 8, 0, 0, 0]);
  planner.noteBatch(lost, 0);
  expect(marked(1)).toEqual([0, 0, 0, 0, 0, 0, 0]);
  expect(marked(86_400_000)[0]).toBe(8);
});
