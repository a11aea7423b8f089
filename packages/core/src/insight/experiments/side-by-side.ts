import { yieldToHost } from "../../contracts/clock.js";

/** The sum of costs, or null if any is unknown. */
export function totalCost(costs: readonly (number | null | undefined)[]): number | null {
  return costs.reduce<number | null>(
    (sum, cost) => (sum === null || typeof cost !== "number" ? null : sum + cost),
    0,
  );
}

/** Maps a few at a time, in order. After a failure none starts, and those under way are awaited. */
export async function mapSideBySide<Item, Value>(
  items: readonly Item[],
  options: {
    concurrency: number;
    onProgress?: ((progress: { done: number; total: number }) => void) | undefined;
  },
  map: (item: Item) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  let [next, done] = [0, 0];
  async function work(): Promise<void> {
    try {
      for (let index = next++; index < items.length; index = next++) {
        values[index] = await map(items[index] as Item);
        done++;
        options.onProgress?.({ done, total: items.length });
        await yieldToHost();
      }
    } catch (error) {
      next = items.length;
      throw error;
    }
  }
  const workers = Array.from({ length: Math.min(options.concurrency, items.length) }, work);
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return values;
}
