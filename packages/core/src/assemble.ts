import type { Notifier } from "./contracts/alert.js";
import type { SpotcheckConfig } from "./contracts/config.js";
import { kindOf, SpotcheckError } from "./contracts/errors.js";
import type { Result } from "./contracts/result.js";
import { callSafely } from "./host/reporter.js";
import type { Runtime } from "./host/runtime.js";
import { type Alerting, createAlerting } from "./insight/alerts/alerting.js";
import { Entrance } from "./intake/admission/entrance.js";
import { Fates } from "./intake/admission/fates.js";
import { Intake } from "./intake/admission/intake.js";
import { Budgets } from "./judging/spending/budgets.js";
import { isRefusal, ModelHealth } from "./judging/spending/model-health.js";
import { ModelSlots } from "./judging/spending/slots.js";
import { Throttle } from "./judging/spending/throttle.js";
import { JobRunner, type JudgingSettings } from "./judging/worker/job-runner.js";
import { Worker } from "./judging/worker/worker.js";
import { Housekeeping } from "./operations/housekeeping.js";
import type { StatusParts } from "./operations/read-status.js";

const DEFAULT_CONCURRENCY = 8;
const DEFAULT_MAX_ATTEMPTS = 3;
const DEFAULT_BUFFER = { maxRuns: 10_000, maxBytes: 64 * 2 ** 20 };

/** The stages of one instance. */
export interface Parts extends StatusParts {
  readonly entrance: Entrance;
  readonly alerting: Alerting;
  readonly judging: JudgingSettings;
  readonly resultListeners: Set<(result: Result) => void>;
}

function notifiersOf({ notifiers = [], onAlert }: SpotcheckConfig): readonly Notifier[] {
  if (!onAlert) return notifiers;
  return [{ name: "onAlert", notify: async (alert) => void (await onAlert(alert)) }, ...notifiers];
}

function reportFailure(runtime: Runtime, result: Result): void {
  // A refused key is reported once, as a pause, and not again for each job.
  if (result.status !== "failed" || isRefusal(result.code)) return;
  // What a judge throws may quote the transcript, so that stays on the result.
  const why = result.code === "judge-threw" ? "See the result's reason." : result.reason;
  const run = JSON.stringify(result.runId);
  runtime.report(
    new SpotcheckError(
      "judge-failed",
      `${result.judge} failed on run ${run} (${result.code}). ${why}`,
    ),
  );
}

/** Builds the stages and joins them, from the last to the first. Starts nothing. */
export function assemble(config: SpotcheckConfig, runtime: Runtime): Parts {
  const { prices, cache, redact, waitUntil, maxAttempts = DEFAULT_MAX_ATTEMPTS } = config;
  const threw =
    (name: string) =>
    (error: unknown): void =>
      runtime.report(new SpotcheckError("callback-failed", `${name} threw ${kindOf(error)}.`));

  const budgets = new Budgets(runtime);
  const health = new ModelHealth(runtime);
  const alerting = createAlerting(runtime, {
    notifiers: notifiersOf(config),
    budgets: () => budgets.uses(),
  });
  const judging = { runtime, prices, cache, maxAttempts, slots: new ModelSlots() };
  const resultListeners = new Set<(result: Result) => void>();
  const worker = new Worker(runtime, {
    concurrency: config.concurrency ?? Math.max(DEFAULT_CONCURRENCY, runtime.judges.length),
    runner: new JobRunner(judging, new Throttle(runtime, health, budgets, prices)),
    health,
    onResult(result) {
      runtime.outage.end();
      housekeeping.noteScore();
      reportFailure(runtime, result);
      for (const listener of resultListeners)
        callSafely(() => listener(result), threw("An onResult listener"));
    },
  });

  const fates = new Fates(runtime);
  const intake = new Intake(runtime, fates, {
    limits: { ...DEFAULT_BUFFER, ...config.buffer } as typeof DEFAULT_BUFFER,
    redact,
    onStored(admitted) {
      runtime.outage.end();
      housekeeping.noteRuns();
      if (admitted) worker.wake();
    },
  });
  const housekeeping = new Housekeeping(runtime, {
    intake,
    counters: fates.counters,
    alerting,
    worker,
  });
  const entrance = new Entrance(runtime, fates, intake, () => {
    if (!waitUntil) return;
    const stored = housekeeping.flush();
    callSafely(() => waitUntil(stored), threw("waitUntil"));
  });

  return {
    runtime,
    entrance,
    intake,
    fates,
    worker,
    judging,
    admitsOnly: config.worker === false,
    budgets,
    health,
    alerting,
    housekeeping,
    resultListeners,
  };
}
