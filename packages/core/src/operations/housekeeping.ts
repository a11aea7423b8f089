import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../contracts/clock.js";
import { Chore } from "../host/chore.js";
import type { Runtime } from "../host/runtime.js";
import type { Alerting } from "../insight/alerts/alerting.js";
import type { Counters } from "../intake/admission/counters.js";
import type { Intake } from "../intake/admission/intake.js";
import type { Worker } from "../judging/worker/worker.js";
import { prune } from "./retention.js";

const COUNTS_EVERY_MS = 5 * SECOND_MS;
const SWEEP_EVERY_MS = 30 * SECOND_MS;

interface Parts {
  readonly intake: Intake;
  readonly counters: Counters;
  readonly alerting: Alerting;
  readonly worker: Worker;
}

/** The work that is done by the clock. An instance that was never enabled does none of it. */
export class Housekeeping {
  readonly #runtime: Runtime;
  readonly #intake: Intake;
  readonly #closing = new AbortController();
  readonly #counts: Chore;
  readonly #scores: Chore;
  readonly #sweep: Chore;
  readonly #delivery: Chore;
  readonly #retention: Chore;
  #started = false;
  #forceSweep = false;
  #hasNewScores = false;
  #deliveryRetryMs: number | undefined;

  constructor(runtime: Runtime, { intake, counters, alerting, worker }: Parts) {
    this.#intake = intake;
    this.#runtime = runtime;
    const repeating = (everyMs: number, task: () => Promise<unknown>): Chore => {
      const chore: Chore = new Chore(runtime, async () => {
        if (!runtime.options.enabled) return;
        chore.runIn(everyMs);
        await task();
      });
      return chore;
    };

    this.#counts = new Chore(runtime, async () => {
      if (runtime.options.enabled) this.#counts.runIn(COUNTS_EVERY_MS);
      if (this.#started) await counters.write(runtime.store);
    });
    this.#delivery = new Chore(runtime, async () => {
      this.#deliveryRetryMs = (await alerting.deliver(this.#closing.signal)).retryInMs;
      if (this.#deliveryRetryMs !== undefined) this.#delivery.runIn(this.#deliveryRetryMs);
    });
    this.#scores = new Chore(runtime, async () => {
      this.#hasNewScores = false;
      await alerting.onScores();
      void this.#delivery.run();
    });
    this.#sweep = repeating(SWEEP_EVERY_MS, async () => {
      const force = this.#forceSweep;
      this.#forceSweep = false;
      await worker.expire();
      // Picks up the scores of a worker that died before it could check them.
      if (worker.active) await this.#scores.run();
      await alerting.sweep({ force });
      this.#delivery.runIn(0);
    });
    this.#retention = repeating(HOUR_MS, async () => {
      if (worker.active && runtime.store.maintenance) await prune(runtime, this.#closing.signal);
    });
  }

  /** Safe to call again, as when `configure` switches the instance on. */
  start(): void {
    if (!this.#runtime.options.enabled) return;
    this.#started = true;
    this.#counts.runIn(COUNTS_EVERY_MS);
    this.#sweep.runIn(SWEEP_EVERY_MS);
    this.#retention.runIn(MINUTE_MS);
  }

  noteRuns(): void {
    this.#counts.runSoon();
  }

  noteScore(): void {
    this.#hasNewScores = true;
    this.#scores.runSoon();
  }

  /** Moves the runs observed so far, and then their counts, to the store. */
  async flush(): Promise<void> {
    await this.#intake.settled();
    await this.writeCounts();
  }

  writeCounts(): Promise<void> {
    return this.#counts.run();
  }

  /** Checks every alert now. */
  async checkAlerts(): Promise<void> {
    this.#forceSweep = true;
    await this.#sweep.run();
  }

  /** Resolves to the wait until a failed delivery is tried again, if one failed. */
  async deliver(): Promise<number | undefined> {
    await this.#delivery.run();
    return this.#deliveryRetryMs;
  }

  /** Writes the last counts, and checks and delivers what the last scores set off. */
  async finish(): Promise<void> {
    await this.writeCounts();
    if (!this.#runtime.options.enabled) return;
    await (this.#hasNewScores ? this.#scores.run() : this.#scores.stop());
    await this.deliver();
  }

  stop(): Promise<unknown> {
    this.#closing.abort();
    const chores = [this.#counts, this.#scores, this.#sweep, this.#delivery, this.#retention];
    return Promise.all(chores.map((chore) => chore.stop()));
  }
}
