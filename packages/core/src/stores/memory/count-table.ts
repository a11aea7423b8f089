import { MINUTE_MS } from "../../contracts/clock.js";
import type { Count, CountQuery } from "../../contracts/store/records.js";
import { entryOf } from "./entry-of.js";

const MAX_ROWS = 100_000;

function addTo(totals: Map<string, Count>, count: Count): void {
  const key = [count.tenantId, count.agentName, count.reason].join("\0");
  totals.set(key, { ...count, count: count.count + (totals.get(key)?.count ?? 0) });
}

/** Counts by the start of their minute. Past `MAX_ROWS`, the oldest minutes go. */
export class CountTable {
  readonly #minutes = new Map<number, Map<string, Count>>();
  #rows = 0;

  add(counts: readonly Count[], now: number): void {
    const start = Math.floor(now / MINUTE_MS) * MINUTE_MS;
    const totals = entryOf(this.#minutes, start, () => new Map());
    this.#rows -= totals.size;
    for (const count of counts) addTo(totals, count);
    this.#rows += totals.size;
    for (const oldest of this.#minutes.keys()) {
      if (this.#rows <= MAX_ROWS) break;
      this.#deleteMinute(oldest);
    }
  }

  totals({ tenantId, from = -Infinity, to = Infinity }: CountQuery): Count[] {
    const totals = new Map<string, Count>();
    for (const [start, counts] of this.#minutes) {
      if (start + MINUTE_MS <= from || start >= to) continue;
      for (const count of counts.values()) {
        if ((tenantId ?? count.tenantId) === count.tenantId) addTo(totals, count);
      }
    }
    return [...totals.values()];
  }

  prune(before: number): void {
    for (const start of this.#minutes.keys()) {
      if (start + MINUTE_MS <= before) this.#deleteMinute(start);
    }
  }

  erase(tenantId: string): void {
    for (const counts of this.#minutes.values()) {
      for (const [key, count] of counts) {
        if (count.tenantId === tenantId && counts.delete(key)) this.#rows--;
      }
    }
  }

  #deleteMinute(start: number): void {
    this.#rows -= this.#minutes.get(start)?.size ?? 0;
    this.#minutes.delete(start);
  }
}
