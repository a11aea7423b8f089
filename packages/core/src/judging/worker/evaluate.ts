import { sleep } from "../../contracts/clock.js";
import { closedError } from "../../contracts/errors.js";
import type { Judge } from "../../contracts/judge/judge.js";
import type { ModelCall } from "../../contracts/judge/model-call.js";
import type { Result } from "../../contracts/result.js";
import type { RecordedRun } from "../../contracts/run.js";
import type { Needs } from "../../host/runtime.js";
import { ModelSlots } from "../spending/slots.js";
import type { JobRunner, Work } from "./job-runner.js";

/** A caller who is waiting would rather have the failure than wait longer than this. */
const MAX_RETRY_AFTER_MS = 60_000;

type EvaluatorNeeds = Needs<"clock" | "judges" | "closing">;

/** Judges runs at once: the same attempts as a job's, with a sleep in place of the queue. */
export class Evaluator {
  readonly #runtime: EvaluatorNeeds;
  readonly #runner: JobRunner;
  readonly #turns = new ModelSlots();

  constructor(runtime: EvaluatorNeeds, runner: JobRunner) {
    this.#runtime = runtime;
    this.#runner = runner;
  }

  evaluate(run: RecordedRun, onModelCall?: (call: ModelCall) => void): Promise<Result[]> {
    return Promise.all(
      this.#runtime.judges.map(async (judge) => {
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
    const whole = judge.scope === "conversation" ? { ...run, wholeConversation: true } : run;
    let work: Work = { run: whole, judge: judge.name, inclusionProbability: 1 };
    while (!this.#runtime.closing) {
      const ending = await this.#runner.attempt(work, judge, {
        maxRetryAfterMs: MAX_RETRY_AFTER_MS,
        onCall: (call) => onModelCall?.({ judge: judge.name, ...call }),
      });
      if ("result" in ending) return ending.result;
      work = { ...work, progress: ending.release.progress };
      await sleep(this.#runtime.clock, ending.release.delayMs);
    }
    throw closedError();
  }
}
