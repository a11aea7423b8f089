import { AsyncResource } from "node:async_hooks";
import { systemClock } from "../clock.js";
import type { SpotcheckConfig } from "../config.js";
import type { OnlineEvaluationOptions } from "../options/options.js";
import type { Runtime } from "../runtime.js";
import { memoryStore } from "../store/memory/memory-store.js";
import { storeError } from "../store/store-error.js";
import { createReporter } from "./reporter.js";

export function createRuntime(config: SpotcheckConfig, options: OnlineEvaluationOptions): Runtime {
  const clock = config.clock ?? systemClock;
  const report = createReporter(config.onError, clock);
  const origin = new AsyncResource("spotcheck");
  return {
    store: config.store ?? memoryStore({ clock }),
    clock,
    judges: config.judges ?? [],
    options,
    report,
    detached: (work) => origin.runInAsyncScope(work),
    background: (work) =>
      work.then(
        () => {},
        (error) => report(storeError(error)),
      ),
  };
}
