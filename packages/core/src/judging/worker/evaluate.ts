import { sleep } from "../../contracts/clock.js";
import { type Judge, versionOf } from "../../contracts/judge/judge.js";
import type { ModelCall } from "../../contracts/judge/model-call.js";
import type { Result } from "../../contracts/result.js";
import type { RecordedRun } from "../../contracts/run.js";
import { retryDelayMs } from "../../host/backoff.js";
import { Meter, type Spending } from "../spending/meter.js";
import { ModelSlots } from "../spending/slots.js";
import { type Attempted, startAttempt } from "./attempt.js";
import { buildResult } from "./build-result.js";
import type { JudgingSettings } from "./job-runner.js";

/** A caller who is waiting would rather have the failure than wait longer than this. */
const MAX_RETRY_AFTER_MS = 60_000;

/** Judges runs at once, outside the queue. */
export class Evaluator {
  readonly #settings: JudgingSettings;
  readonly #turns = new ModelSlots();

  constructor(settings: JudgingSettings) {
    this.#settings = settings;
  }

  evaluate(run: RecordedRun, onModelCall?: (call: ModelCall) => void): Promise<Result[]> {
    return Promise.all(
      this.#settings.runtime.judges.map(async (judge) => {
        // The wait for a busy model comes before the timeout starts.
        const [model] = judge.models ?? [];
        const free = model && (await this.#turns.take(model));
        try {
          return await this.#judge(judge, run, onModelCall);
        } finally {
          free?.();
        }
      }),
    );
  }

  async #judge(
    judge: Judge,
    run: RecordedRun,
    onModelCall?: (call: ModelCall) => void,
  ): Promise<Result> {
    const { runtime, maxAttempts } = this.#settings;
    const { clock } = runtime;
    let spending: Spending = { costUsd: 0 };

    for (let attempts = 1; ; attempts++) {
      const meter: Meter = new Meter(this.#settings, {
        spending,
        onCall: (call) => onModelCall?.({ judge: judge.name, ...call }),
      });
      const attempt = startAttempt(judge, run, meter, {
        clock,
        timeoutMs: runtime.options.judgeTimeout,
      });
      // With no throttle and no interruption, nothing postpones an attempt.
      const {
        outcome,
        latencyMs,
        retryable,
        retryAfterMs = 0,
      } = (await attempt.ended) as Attempted;
      spending = meter.spending;

      if (retryable && attempts < maxAttempts && retryAfterMs <= MAX_RETRY_AFTER_MS) {
        await sleep(clock, retryDelayMs(attempts, retryAfterMs));
        continue;
      }
      if (outcome.status !== "failed") await meter.remember();
      return buildResult(run, outcome, {
        judge: judge.name,
        version: versionOf(judge),
        judgedAt: clock.now(),
        latencyMs,
        attempts,
        inclusionProbability: 1,
        model: meter.model,
        ...spending,
      });
    }
  }
}
