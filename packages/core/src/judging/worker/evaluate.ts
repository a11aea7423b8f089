import { sleep } from "../../contracts/clock.js";
import { closedError } from "../../contracts/errors.js";
import type { Judge } from "../../contracts/judge/judge.js";
import type { ModelCall } from "../../contracts/judge/model-call.js";
import type { Result } from "../../contracts/result.js";
import type { RecordedRun } from "../../contracts/run.js";
import type { Needs } from "../../host/runtime.js";
import { memoryStore } from "../../stores/memory/memory-store.js";
import { ModelSlots } from "../spending/slots.js";
import { isMember } from "../together/group.js";
import { siblingsOf } from "../together/shared-call.js";
import { heldError } from "./ask-once.js";
import { asSeenBy } from "./job-rules.js";
import type { AttemptOptions, JobRunner, Work } from "./job-runner.js";
import { type SeatNeeds, Seats } from "./seats.js";

/** A caller who is waiting would rather have the failure than wait longer than this. */
const MAX_RETRY_AFTER_MS = 60_000;

type EvaluatorNeeds = SeatNeeds & Needs<"judges">;

export interface Evaluation {
  /** Default: the instance's. */
  readonly judges?: readonly Judge[] | undefined;
  /** Keep to the tenant's budgets, rate limits and pauses. A long wait rejects as `model-paused`. */
  readonly budgeted?: boolean | undefined;
}

/** Judges runs at once: the same attempts as a job's, with a sleep in place of the queue. */
export class Evaluator {
  readonly #runtime: EvaluatorNeeds;
  readonly #runner: JobRunner;
  readonly #turns = new ModelSlots();

  constructor(runtime: EvaluatorNeeds, runner: JobRunner) {
    this.#runtime = runtime;
    this.#runner = runner;
  }

  evaluate(
    run: RecordedRun,
    onCall?: (call: ModelCall) => void,
    { judges = this.#runtime.judges, budgeted }: Evaluation = {},
  ): Promise<Result[]> {
    const { clock } = this.#runtime;
    const done = new Set<Judge>();
    const seats = judges.some(isMember)
      ? new Seats(this.#runtime, memoryStore({ clock }), async (member) =>
          siblingsOf(member, judges).filter((judge) => !done.has(judge)),
        )
      : undefined;
    const account = budgeted ? { tenantId: run.tenantId, isJob: false } : undefined;
    const options = { seats, account, onCall, maxRetryAfterMs: MAX_RETRY_AFTER_MS };
    return Promise.all(
      judges.map(async (judge) => {
        // The wait for a busy model comes before the timeout starts.
        const [model] = judge.models ?? [];
        const free = model && (await this.#turns.take(model));
        try {
          return await this.#judge(judge, run, options);
        } finally {
          done.add(judge);
          free?.();
        }
      }),
    );
  }

  async #judge(judge: Judge, run: RecordedRun, options: AttemptOptions): Promise<Result> {
    let work: Work = { run: asSeenBy(judge, run), judge: judge.name, inclusionProbability: 1 };
    while (!this.#runtime.closing) {
      const ending = await this.#runner.attempt(work, judge, options);
      if ("result" in ending) return ending.result;
      if (ending.release.held) throw heldError();
      work = { ...work, progress: ending.release.progress };
      await sleep(this.#runtime.clock, ending.release.delayMs);
    }
    throw closedError();
  }
}
