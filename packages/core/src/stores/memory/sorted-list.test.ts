import * as fc from "fast-check";
import { expect, it } from "vitest";
import { SortedList } from "./sorted-list.js";

it("agrees with a sorted set, across many chunks", async () => {
  const numbers = fc.array(fc.nat(3000), { minLength: 4000, maxLength: 5000 });
  const property = fc.property(numbers, fc.nat(3000), (toggled, start) => {
    const list = new SortedList<number>((a, b) => a - b);
    const model = new Set<number>();
    for (const value of toggled) {
      if (!list.delete(value)) list.add(value);
      if (!model.delete(value)) model.add(value);
    }
    const sorted = [...model].sort((a, b) => a - b);
    expect([...list.values()]).toEqual(sorted);
    expect([...list.values(start)]).toEqual(sorted.filter((value) => value >= start));
    for (const value of sorted) expect(list.first === value && list.delete(value)).toBe(true);
    expect(list.size).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
});
