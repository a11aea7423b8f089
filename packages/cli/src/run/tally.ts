import type { Result } from "@spotcheck/core";

export interface JudgeFigures {
  readonly judge: string;
  readonly scored: number;
  readonly skipped: number;
  readonly failed: number;
  readonly mean: number | null;
}

export interface Failure {
  readonly judge: string;
  readonly code: string;
  /** Of the first such failure. */
  readonly reason: string;
  count: number;
}

/** Adds up results, in memory that does not grow with their number. */
export class Tally {
  results = 0;
  costUsd = 0;
  costUnknown = 0;
  readonly #sums = new Map<string, Record<Result["status"] | "total", number>>();
  readonly #failures = new Map<string, Failure>();

  /** Results of other judges are ignored. */
  constructor(judges: readonly string[]) {
    for (const judge of judges)
      this.#sums.set(judge, { scored: 0, skipped: 0, failed: 0, total: 0 });
  }

  add(result: Result): void {
    const sums = this.#sums.get(result.judge);
    if (!sums) return;
    this.results++;
    sums[result.status]++;
    sums.total += result.score ?? 0;
    if (result.costUsd === null) this.costUnknown++;
    else this.costUsd += result.costUsd;
    if (result.status !== "failed") return;
    const { judge, code, reason } = result;
    const failure = this.#failures.get(`${code} ${judge}`) ?? { judge, code, reason, count: 0 };
    failure.count++;
    this.#failures.set(`${code} ${judge}`, failure);
  }

  get judges(): JudgeFigures[] {
    return [...this.#sums].map(([judge, { total, ...counts }]) => ({
      judge,
      ...counts,
      mean: counts.scored > 0 ? total / counts.scored : null,
    }));
  }

  get failures(): Failure[] {
    return [...this.#failures.values()];
  }
}
