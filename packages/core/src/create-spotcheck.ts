import { z } from "zod";
import { assemble } from "./assemble.js";
import { createCapturing } from "./capture/capturing.js";
import type { Spotcheck } from "./contracts/api.js";
import { durationSchema, nameSchema, parseArgument } from "./contracts/arguments.js";
import { SECOND_MS } from "./contracts/clock.js";
import type { SpotcheckConfig } from "./contracts/config.js";
import type { Fate } from "./contracts/decision.js";
import { SpotcheckError } from "./contracts/errors.js";
import { withoutUndefined } from "./contracts/json.js";
import { checkConfig, checkFit } from "./contracts/options/check-config.js";
import { parseOptions } from "./contracts/options/parse-options.js";
import { DEFAULT_TENANT } from "./contracts/run.js";
import { createRuntime } from "./host/create-runtime.js";
import { createKeepAlive } from "./host/keep-alive.js";
import { listResults } from "./insight/results/query.js";
import { createReviewing } from "./insight/review/reviewing.js";
import { compare } from "./insight/summary/compare.js";
import { summarise } from "./insight/summary/summarise.js";
import { prepareNow } from "./intake/admission/prepare.js";
import { estimate } from "./judging/worker/estimate.js";
import { Evaluator } from "./judging/worker/evaluate.js";
import { close } from "./operations/close.js";
import { drain } from "./operations/drain.js";
import { explain } from "./operations/explain.js";
import { readStatus } from "./operations/read-status.js";
import { rejudge } from "./operations/rejudge.js";
import { erase, prune } from "./operations/retention.js";

const CLOSE_TIMEOUT_MS = 10 * SECOND_MS;
const MEMORY_CAP_WARNING =
  "[spotcheck] A model judge is on the default memory store, so maxScoresPerHour and budgets hold per process, and end with it. Pass a store, such as sqliteStore({ path }).";

const timeoutSchema = z.strictObject({ timeout: durationSchema.optional() });
const runRefSchema = z.object({ tenantId: nameSchema.default(DEFAULT_TENANT), runId: nameSchema });

/** Throws on bad configuration. Opens no connection until there is work to do. */
export function createSpotcheck(input: SpotcheckConfig): Spotcheck {
  const config = checkConfig(input);
  const runtime = createRuntime(config, parseOptions(config.options));
  checkFit(runtime.options, config);
  const parts = assemble(config, runtime);
  const { entrance, intake, worker, housekeeping, alerting, resultListeners } = parts;
  const evaluator = new Evaluator(parts.judging);
  const keepAlive = createKeepAlive();
  let closing: Promise<void> | undefined;
  let mustWarn = !config.store && runtime.judges.some((judge) => judge.models?.length);

  function start(): void {
    housekeeping.start();
    worker.wakeIn(0);
    if (!mustWarn || !runtime.options.enabled) return;
    mustWarn = false;
    console.warn(MEMORY_CAP_WARNING);
  }

  /** For the methods that queue jobs. */
  async function queueing<Value>(work: Promise<Value>): Promise<Value> {
    return keepAlive(work.finally(() => worker.wake()));
  }

  if (!parts.admitsOnly && config.worker !== "manual") worker.hold();
  start();

  return {
    ...createCapturing(runtime, entrance),
    ...createReviewing(runtime),

    observe: (run) => void entrance.offer(run),
    async submit(run) {
      let sealed: Fate | undefined;
      const stored = new Promise<Fate>((resolve, reject) => {
        sealed = entrance.offer(run, { resolve, reject });
      });
      const { status, reason } = sealed ?? (await keepAlive(stored));
      return { status, reason };
    },
    async flush() {
      await keepAlive(housekeeping.flush());
      return parts.fates.takeReport(intake.buffered);
    },
    explain: (run) => keepAlive(explain(parts, config.redact, run)),

    drain: async (options = {}) =>
      keepAlive(drain(parts, parseArgument(timeoutSchema, options).timeout)),
    evaluate: async (run, options) =>
      keepAlive(
        evaluator.evaluate(
          prepareNow(run, runtime.clock.now(), config.redact),
          options?.onModelCall,
        ),
      ),
    async estimate(run) {
      const recorded = prepareNow(run, runtime.clock.now(), config.redact);
      return keepAlive(
        Promise.all(runtime.judges.map((judge) => estimate(parts.judging, judge, recorded))),
      );
    },
    retry: (filter) => queueing(rejudge(runtime, { ...filter, status: "failed" })),
    rejudge: (filter) => queueing(rejudge(runtime, filter)),
    onResult(listener) {
      resultListeners.add(listener);
      return () => void resultListeners.delete(listener);
    },

    results: (filter = {}) => keepAlive(listResults(runtime.store, filter)),
    summary: (filter = {}) => keepAlive(summarise(runtime, filter)),
    compare: (request) => keepAlive(compare(runtime, request)),
    getRun: async (run) => keepAlive(runtime.store.getRun(parseArgument(runRefSchema, run))),
    alerts: (filter = {}) => keepAlive(alerting.list(filter)),
    acceptRegression: (incidentId) => keepAlive(alerting.acceptRegression(incidentId)),
    status: (filter = {}) => keepAlive(readStatus(parts, filter)),

    get options() {
      return runtime.options;
    },
    configure(changes) {
      if (runtime.closing) throw new SpotcheckError("closed", "The instance is closed.");
      const options = parseOptions({ ...runtime.options, ...withoutUndefined(changes) });
      checkFit(options, config);
      runtime.options = options;
      start();
    },
    prune: () => keepAlive(prune(runtime)),
    erase: (target) => keepAlive(housekeeping.flush().then(() => erase(runtime, target))),
    async close(options = {}) {
      const { timeout = CLOSE_TIMEOUT_MS } = parseArgument(timeoutSchema, options);
      closing ??= close(parts, timeout);
      return keepAlive(closing);
    },
  };
}
