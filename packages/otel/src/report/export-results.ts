// A namespace, because version 1.9 of the API has no `logs` to import by name.
import * as api from "@opentelemetry/api";
import { type Spotcheck, SpotcheckError } from "@spotcheck/core";
import { resultMetrics, statusMetrics } from "./metrics.js";
import { type ResultEvent, resultEvent } from "./result-event.js";

export interface ExportResultsOptions {
  /** Default: the global one. Required with version 1.9 of `@opentelemetry/api`, which has none. */
  loggerProvider?: { getLogger(name: string): { emit(event: ResultEvent): void } } | undefined;
  /** Default: the global one, which must be set before this call. */
  meterProvider?: api.MeterProvider | undefined;
  /** Whether events carry the judge's reason, which may quote the run. Default: true. */
  explanations?: boolean | undefined;
}

const SCOPE = "@spotcheck/otel";

/**
 * Emits each result that this instance stores as a `gen_ai.evaluation.result` event under the
 * judged span, and keeps metrics of scores, cost, the queue and drops. Returns a way to stop.
 */
export function exportResults(
  spotcheck: Pick<Spotcheck, "onResult" | "status">,
  options: ExportResultsOptions = {},
): () => void {
  const { loggerProvider = api.logs, meterProvider = api.metrics, explanations = true } = options;
  if (!loggerProvider) {
    throw new SpotcheckError(
      "invalid-config",
      "exportResults needs a loggerProvider, or version 1.10 of @opentelemetry/api.",
    );
  }
  const logger = loggerProvider.getLogger(SCOPE);
  const meter = meterProvider.getMeter(SCOPE);
  const record = resultMetrics(meter);
  const stopObserving = statusMetrics(meter, spotcheck);
  const stopListening = spotcheck.onResult((result) => {
    record(result);
    logger.emit(resultEvent(result, explanations));
  });
  return () => {
    stopListening();
    stopObserving();
  };
}
