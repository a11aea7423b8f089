import { z } from "zod";
import type { Spotcheck } from "./api.js";
import { durationSchema, nameSchema, parseArgument } from "./arguments.js";
import { assemble } from "./assemble.js";
import { createCapturing } from "./capture/capturing.js";
import { SECOND_MS } from "./clock.js";
import type { SpotcheckConfig } from "./config.js";
import { SpotcheckError } from "./errors.js";
import { createRuntime } from "./host/create-runtime.js";
import { createKeepAlive } from "./host/keep-alive.js";
import type { Fate } from "./intake/decision.js";
import { prepareNow } from "./intake/prepare.js";
import { withoutUndefined } from "./json.js";
import { explain } from "./operations/explain.js";
import { readStatus } from "./operations/read-status.js";
import { rejudge } from "./operations/rejudge.js";
import { erase, prune } from "./operations/retention.js";
import { checkConfig, checkFit } from "./options/check-config.js";
import { parseOptions } from "./options/parse-options.js";
import { listResults } from "./result/query.js";
import { createReviewing } from "./review/reviewing.js";
import { DEFAULT_TENANT } from "./run/run.js";
import { estimate } from "./spending/estimate.js";
import { compare } from "./summary/compare.js";
import { summarise } from "./summary/summarise.js";
import { close } from "./worker/close.js";
import { drain } from "./worker/drain.js";
import { Evaluator } from "./worker/evaluate.js";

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
