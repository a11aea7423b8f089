import { SECOND_MS, sleep, yieldToHost } from "../../contracts/clock.js";
import type { Judge } from "../../contracts/judge/judge.js";
import type { Result } from "../../contracts/result.js";
import type { Job } from "../../contracts/store/queue.js";
import { Alarm } from "../../host/alarm.js";
import { storeRetryDelayMs } from "../../host/backoff.js";
import type { Runtime } from "../../host/runtime.js";
import { storeError } from "../../stores/store-error.js";
import type { ModelHealth } from "../spending/model-health.js";
import { EXPIRY_MS } from "./job-rules.js";
import type { Ending, JobRunner } from "./job-runner.js";
import { lanesOf } from "./lanes.js";

const LEASE_MARGIN_MS = 5 * SECOND_MS;
/** How often an idle worker looks for jobs that other processes queued. */
const POLL_MS = SECOND_MS;
const EXPIRY_BATCH = 20;

export interface WorkerSettings {
  readonly concurrency: number;
  readonly runner: JobRunner;
  readonly health: ModelHealth;
  readonly onResult: (result: Result) => void;
}

interface Running {
  job: Job;
  readonly judge: Judge | undefined;
}

function keyOf({ run, judge }: Job): string {
  return `${run.tenantId}\0${run.id}\0${judge}`;
}

/** Claims jobs for its free slots, and records how each ends. It works while someone holds it. */
export class Worker {
  readonly #runtime: Runtime;
  readonly #settings: WorkerSettings;
  readonly #running = new Map<string, Running>();
  readonly #idleWaiters: (() => void)[] = [];
  readonly #givingUp = new AbortController();
  readonly #alarm: Alarm;
  #holders = 0;
  #claiming = false;
  #again = false;
  #turn = 0;

  constructor(runtime: Runtime, settings: WorkerSettings) {
    this.#runtime = runtime;
    this.#settings = settings;
    this.#alarm = new Alarm(runtime, () => this.wake());
  }

  get judging(): number {
    return this.#running.size;
  }

  get active(): boolean {
    return this.#holders > 0 && !this.#runtime.closing && this.#runtime.options.enabled;
  }

  /** Keeps the worker claiming until the returned function is called. */
  hold(): () => void {
    this.#holders++;
    this.wakeIn(0);
    return () => void this.#holders--;
  }

  /** Looks for jobs now. */
  wake(): void {
    this.#again = true;
    if (this.#claiming || !this.active) return;
    this.#claiming = true;
    this.#runtime.detached(() => void this.#claimWhileWoken());
  }

  /** Looks for jobs no later than this, without keeping the process alive for it. */
  wakeIn(delayMs: number): void {
    if (this.active) this.#alarm.set(delayMs);
  }

  /** Resolves once nothing is being claimed or judged. */
  idle(): Promise<void> {
    if (!this.#claiming && this.#running.size === 0) return Promise.resolve();
    return new Promise((resolve) => this.#idleWaiters.push(resolve));
  }

  /** Hands back the jobs under way, and stops waiting for a store that is down. */
  giveUp(): void {
    this.#alarm.stop();
    this.#givingUp.abort();
    this.#settings.runner.interrupt();
  }

  /** Fails the jobs that nobody has claimed in time, whatever their judge. */
  async expire(): Promise<void> {
    const { store, judges } = this.#runtime;
    while (this.active) {
      const jobs = await store.claim({
        limit: EXPIRY_BATCH,
        leaseMs: this.#leaseMs(),
        overdueMs: EXPIRY_MS,
      });
      if (jobs.length === 0) return;
      for (const job of jobs) {
        const judge = judges.find(({ name }) => name === job.judge);
        await this.#record({ job, judge }, await this.#settings.runner.run(job, judge));
      }
      await yieldToHost();
    }
  }

  #leaseMs(): number {
    return this.#runtime.options.judgeTimeout + LEASE_MARGIN_MS;
  }

  async #claimWhileWoken(): Promise<void> {
    try {
      while (this.#again && this.active) {
        // Lets the host run, and lets jobs that end together be replaced by one claim.
        await yieldToHost();
        this.#again = false;
        await this.#claim();
      }
    } catch (error) {
      this.#runtime.report(storeError(error));
    }
    this.#claiming = false;
    this.wakeIn(POLL_MS);
    this.#noteIfIdle();
  }

  async #claim(): Promise<void> {
    const { store, judges } = this.#runtime;
    const { concurrency, health } = this.#settings;
    const served = new Set<string>();
    while (this.active && this.#running.size < concurrency) {
      const busy = [...this.#running.values()].flatMap(({ judge }) => judge ?? []);
      const lanes = lanesOf(
        judges.filter(({ name }) => !served.has(name)),
        busy,
        health,
      );
      // Lanes take turns to go first, so that none starves when slots are short.
      const lane = lanes[served.size === 0 ? this.#turn++ % lanes.length : 0];
      if (!lane) return;
      for (const name of lane.judges) served.add(name);

      const limit = Math.min(lane.room, concurrency - this.#running.size);
      for (const job of await store.claim({
        judges: lane.judges,
        limit,
        leaseMs: this.#leaseMs(),
      })) {
        this.#start(job);
      }
    }
  }

  #start(job: Job): void {
    const own = this.#running.get(keyOf(job));
    if (own) {
      // Our own lease ran out while the store was down. Keep the work, under the new lease.
      own.job = job;
      this.#again = true;
      return;
    }
    const running = { job, judge: this.#runtime.judges.find(({ name }) => name === job.judge) };
    this.#running.set(keyOf(job), running);
    void this.#runtime.background(this.#work(running)).then(() => {
      this.#running.delete(keyOf(job));
      this.wake();
      this.#noteIfIdle();
    });
  }

  async #work(running: Running): Promise<void> {
    await this.#record(running, await this.#settings.runner.run(running.job, running.judge));
  }

  /** Keeps trying while the store is down, so that a verdict which was paid for is not lost. */
  async #record(running: Running, ending: Ending): Promise<void> {
    const { store, clock } = this.#runtime;
    for (let failures = 1; ; failures++) {
      const { job } = running;
      try {
        if ("release" in ending) {
          await store.release(job, ending.release);
          this.wakeIn(ending.release.delayMs);
        } else if (await store.settle(job, ending.result)) this.#settings.onResult(ending.result);
        if (running.job === job) return;
      } catch (error) {
        if (this.#givingUp.signal.aborted) throw error;
        this.#runtime.report(storeError(error));
        await sleep(clock, storeRetryDelayMs(failures), this.#givingUp.signal);
      }
    }
  }

  #noteIfIdle(): void {
    if (this.#claiming || this.#running.size > 0) return;
    for (const resolve of this.#idleWaiters.splice(0)) resolve();
  }
}
