import { HOUR_MS } from "../../contracts/clock.js";
import type { JsonObject } from "../../contracts/json.js";
import { type Judge, versionOf } from "../../contracts/judge/judge.js";
import type { Outcome, Result } from "../../contracts/result.js";
import type { Job, Release } from "../../contracts/store/queue.js";
import { retryDelayMs } from "../../host/backoff.js";
import { Meter, type MeterSettings } from "../spending/meter.js";
import { Postponed } from "../spending/postponed.js";
import type { Throttle } from "../spending/throttle.js";
import { type Attempt, startAttempt } from "./attempt.js";
import { buildResult } from "./build-result.js";
import { EXPIRED, foregoneOutcome, type Progress, progressOf } from "./job-rules.js";

export interface JudgingSettings extends MeterSettings {
  readonly maxAttempts: number;
}

/** What to do with a job: end it, or put it back. */
export type Ending = { readonly result: Result } | { readonly release: Release };

/** Takes one claim of a job as far as it goes: to a result, a retry or a wait. */
export class JobRunner {
  readonly #settings: JudgingSettings;
  readonly #throttle: Throttle;
  readonly #attempts = new Set<Attempt>();

  constructor(settings: JudgingSettings, throttle: Throttle) {
    this.#settings = settings;
    this.#throttle = throttle;
  }

  /** Ends every attempt under way, so that its job is put back. */
  interrupt(): void {
    for (const attempt of this.#attempts) attempt.interrupt();
  }

  /** `judge` is undefined for an overdue job of a judge that this instance does not know. */
  async run(job: Job, judge: Judge | undefined): Promise<Ending> {
    const { runtime, maxAttempts } = this.#settings;
    const { v, attempts, releases, replies, ...spending } = progressOf(job);
    const finish = (outcome: Outcome, figures: Partial<Result> = {}): Ending => ({
      result: buildResult(job.run, outcome, {
        judge: job.judge,
        version: judge ? versionOf(judge) : "unknown",
        judgedAt: runtime.clock.now(),
        latencyMs: 0,
        attempts,
        inclusionProbability: Math.min(job.inclusionProbability, judge?.sampleRate || 1),
        rejudged: job.requeued,
        ...spending,
        ...figures,
      }),
    });

    const foregone = judge && foregoneOutcome(job, judge);
    if (!judge || foregone) return finish(foregone ?? EXPIRED);

    const meter = new Meter(this.#settings, {
      spending,
      replies,
      send: (...call) => this.#throttle.send(job.run.tenantId, ...call),
    });
    const putBack = (delayMs: number, held: boolean, changes: Partial<Progress>): Ending => {
      const progress: Progress = {
        v,
        attempts,
        releases: releases + 1,
        ...meter.spending,
        ...changes,
      };
      return { release: { delayMs, held, progress: progress as unknown as JsonObject } };
    };

    if (runtime.closing) return putBack(0, false, { replies: meter.paidReplies() });
    const attempt = startAttempt(judge, job.run, meter, {
      clock: runtime.clock,
      timeoutMs: runtime.options.judgeTimeout,
    });
    this.#attempts.add(attempt);
    const ended = await attempt.ended;
    this.#attempts.delete(attempt);
    await this.#throttle.settled();

    if (ended instanceof Postponed) {
      return putBack(ended.delayMs, ended.held, { replies: meter.paidReplies() });
    }
    const { outcome, latencyMs, retryable, retryAfterMs = 0 } = ended;
    if (retryable && attempts + 1 < maxAttempts) {
      const delayMs = retryDelayMs(attempts + 1, Math.min(retryAfterMs, HOUR_MS));
      return putBack(delayMs, false, { attempts: attempts + 1 });
    }
    if (outcome.status !== "failed") await meter.remember();
    return finish(outcome, {
      ...meter.spending,
      model: meter.model,
      latencyMs,
      attempts: attempts + 1,
    });
  }
}
