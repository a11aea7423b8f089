import { HOUR_MS } from "../../contracts/clock.js";
import type { JsonObject } from "../../contracts/json.js";
import { type Judge, versionOf } from "../../contracts/judge/judge.js";
import type { Outcome, Result } from "../../contracts/result.js";
import type { Job, Release } from "../../contracts/store/queue.js";
import { retryDelayMs } from "../../host/backoff.js";
import type { Needs } from "../../host/runtime.js";
import {
  type Conversation,
  furtherQuietMs,
  readConversation,
} from "../conversations/conversation.js";
import { Meter, type MeterSettings, type MeterStart } from "../spending/meter.js";
import { Postponed } from "../spending/postponed.js";
import type { Throttle } from "../spending/throttle.js";
import { type Attempt, startAttempt } from "./attempt.js";
import { buildResult } from "./build-result.js";
import { EXPIRED, foregoneOutcome, type Progress, progressOf } from "./job-rules.js";
import { ScaleWatch } from "./scale-watch.js";

export interface JudgingSettings extends MeterSettings {
  readonly runtime: MeterSettings["runtime"] & Needs<"store" | "options" | "closing">;
  readonly maxAttempts: number;
}

/** A job, or the like of one that is in no queue. */
export type Work = Pick<Job, "run" | "judge" | "inclusionProbability" | "progress"> &
  Pick<Result, "admittedAt" | "rejudged"> &
  Partial<Pick<Conversation, "facts">>;

/** What to do with a job: end it, or put it back. */
export type Ending = { readonly result: Result } | { readonly release: Release };

interface AttemptOptions extends Pick<MeterStart, "send" | "onCall"> {
  /** A provider that asks for a longer wait fails the work. */
  readonly maxRetryAfterMs?: number;
}

export function putBack(
  work: Pick<Job, "progress">,
  { delayMs, held }: Omit<Release, "progress">,
  changes: Partial<Progress> = {},
): Ending {
  const before = progressOf(work);
  const progress: Progress = { ...before, releases: before.releases + 1, ...changes };
  return { release: { delayMs, held, progress: progress as unknown as JsonObject } };
}

/** Takes one claim of a job as far as it goes: to a result, a retry or a wait. */
export class JobRunner {
  readonly settings: JudgingSettings;
  readonly #throttle: Throttle;
  readonly #scales: ScaleWatch;
  readonly #attempts = new Set<Attempt>();

  constructor(settings: JudgingSettings, throttle: Throttle) {
    this.settings = settings;
    this.#throttle = throttle;
    this.#scales = new ScaleWatch(settings.runtime.report);
  }

  /** Ends every attempt under way, so that its job is put back. */
  interrupt(): void {
    for (const attempt of this.#attempts) attempt.interrupt();
  }

  /** `judge` is undefined for an overdue job of a judge that this instance does not know. */
  async run(job: Job, judge: Judge | undefined): Promise<Ending> {
    const { runtime } = this.settings;
    let work: Work = {
      ...job,
      ...(judge?.scope === "conversation" && { facts: { scope: judge.scope } }),
      inclusionProbability: Math.min(job.inclusionProbability, judge?.sampleRate || 1),
      ...(job.requeued ? { rejudged: true } : { admittedAt: runtime.clock.now() - job.ageMs }),
    };
    const foregone = judge && foregoneOutcome(job, judge, runtime.options.sampleBy);
    if (!judge || foregone) {
      const version = job.version ?? (judge ? versionOf(judge) : "unknown");
      return this.#finish(work, version, foregone ?? EXPIRED);
    }
    if (runtime.closing) return putBack(job, { delayMs: 0, held: false });

    if (judge.scope === "conversation") {
      const delayMs = await furtherQuietMs(runtime.store, job, runtime.options.conversationIdle);
      if (delayMs > 0) return putBack(job, { delayMs, held: true });
      work = { ...work, ...(await readConversation(runtime.store, job.run)) };
    }

    return this.attemptFor(job.run.tenantId, work, judge);
  }

  /** An attempt whose calls are on a tenant's account or, with none, on the overall one alone. */
  async attemptFor(tenantId: string | undefined, work: Work, judge: Judge): Promise<Ending> {
    const ending = await this.attempt(work, judge, {
      send: (...call) => this.#throttle.send(tenantId, ...call),
    });
    await this.#throttle.settled();
    return ending;
  }

  /** Tries once, and decides whether that was the last try. */
  async attempt(work: Work, judge: Judge, options: AttemptOptions): Promise<Ending> {
    const { runtime, maxAttempts } = this.settings;
    const { v, attempts: before, releases, replies, ...spending } = progressOf(work);
    const meter = new Meter(this.settings, { ...options, spending, replies });
    const attempt = startAttempt(judge, work.run, meter, {
      clock: runtime.clock,
      timeoutMs: runtime.options.judgeTimeout,
    });
    this.#attempts.add(attempt);
    const ended = await attempt.ended;
    this.#attempts.delete(attempt);
    if (ended instanceof Postponed) {
      return putBack(work, ended, { ...meter.spending, replies: meter.paidReplies() });
    }

    const { outcome, latencyMs, retryable, retryAfterMs = 0 } = ended;
    const attempts = before + 1;
    const { maxRetryAfterMs = Infinity } = options;
    if (retryable && attempts < maxAttempts && retryAfterMs <= maxRetryAfterMs) {
      const delayMs = retryDelayMs(attempts, Math.min(retryAfterMs, HOUR_MS));
      return putBack(work, { delayMs, held: false }, { ...meter.spending, attempts, replies: [] });
    }
    if (outcome.status !== "failed") await meter.remember();
    if (outcome.status === "scored") this.#scales.note(judge.name, outcome.score);
    const figures = { ...meter.spending, model: meter.model, latencyMs, attempts };
    return this.#finish(work, versionOf(judge), outcome, figures);
  }

  #finish(work: Work, version: string, outcome: Outcome, figures: Partial<Result> = {}): Ending {
    const { run, judge, inclusionProbability, admittedAt, rejudged } = work;
    const { v, releases, replies, ...spent } = progressOf(work);
    const judgedAt = this.settings.runtime.clock.now();
    return {
      result: buildResult(run, outcome, {
        ...{ judge, version, inclusionProbability, admittedAt, rejudged, judgedAt, latencyMs: 0 },
        ...work.facts,
        ...spent,
        ...figures,
      }),
    };
  }
}
