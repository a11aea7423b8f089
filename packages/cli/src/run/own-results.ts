import type { Result, RunKey, Spotcheck } from "@spotcheck/core";
import { keyText } from "../run-key.js";
import { Tally } from "./tally.js";

/**
 * Tallies the results of this invocation's runs. The store may hold other jobs, which this process
 * judges too, and may have other workers, which judge some of ours.
 */
export class OwnResults {
  readonly tally: Tally;
  /** Results that we have waited for, or still do. */
  expected = 0;
  readonly #spotcheck: Spotcheck;
  readonly #judges: readonly string[];
  /** Runs admitted since the last `collect`, with the judges that have yet to report. */
  readonly #open = new Map<string, { run: RunKey; missing: Set<string> }>();
  /** Results of jobs that were queued earlier. They count if their run turns up in the input. */
  readonly #unclaimed = new Map<string, Result[]>();
  /** Duplicates since the last `collect`, whose jobs an interrupted invocation may have left. */
  readonly #duplicates = new Set<string>();

  constructor(spotcheck: Spotcheck, judges: readonly string[]) {
    this.#spotcheck = spotcheck;
    this.#judges = judges;
    this.tally = new Tally(judges);
    spotcheck.onResult((result) => this.#take(result));
  }

  /** How many runs are being followed. */
  get size(): number {
    return this.#open.size + this.#duplicates.size;
  }

  /** How many results were of runs that are not in the input. */
  get others(): number {
    return [...this.#unclaimed.values()].reduce((sum, results) => sum + results.length, 0);
  }

  follow(run: RunKey, status: "admitted" | "duplicate"): void {
    const key = keyText(run);
    if (status === "duplicate") this.#duplicates.add(key);
    else {
      this.#open.set(key, { run, missing: new Set(this.#judges) });
      this.expected += this.#judges.length;
    }
    const early = this.#unclaimed.get(key) ?? [];
    this.#unclaimed.delete(key);
    for (const result of early) this.#take(result);
  }

  /** After a drain: reads what other workers judged. Returns whether every run has its results. */
  async collect(): Promise<boolean> {
    for (const { run } of this.#open.values()) {
      const { items } = await this.#spotcheck.results(run);
      for (const result of items) {
        if (this.#open.get(keyText(run))?.missing.has(result.judge)) this.#take(result);
      }
    }
    this.#duplicates.clear();
    return this.#open.size === 0;
  }

  #take(result: Result): void {
    const key = keyText(result);
    const missing = this.#open.get(key)?.missing;
    if (missing?.delete(result.judge)) {
      if (missing.size === 0) this.#open.delete(key);
      this.tally.add(result);
    } else if (this.#duplicates.has(key)) {
      this.expected++;
      this.tally.add(result);
    } else this.#unclaimed.set(key, [...(this.#unclaimed.get(key) ?? []), result]);
  }
}
