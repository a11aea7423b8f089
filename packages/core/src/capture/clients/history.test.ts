import { expect, it } from "vitest";
import { createHistory } from "./history.js";

function kept(history: ReturnType<typeof createHistory>, sizes: number[]): boolean[] {
  for (const [index, bytes] of sizes.entries()) history.set(`r${index}`, { runId: "run", bytes });
  return sizes.map((_bytes, index) => history.get(`r${index}`) !== undefined);
}

it("forgets the oldest turns past its count", () => {
  expect(kept(createHistory(2, 100), [0, 0, 0])).toEqual([false, true, true]);
});

it("forgets the oldest turns past its size", () => {
  expect(kept(createHistory(10, 100), [30, 30, 30, 70])).toEqual([false, false, true, true]);
});

it("frees the room of a turn that has ended", () => {
  const history = createHistory(10, 100);
  history.set("ended", { runId: "run", bytes: 90 });
  history.delete("ended");
  expect(kept(history, [50, 50])).toEqual([true, true]);
});
