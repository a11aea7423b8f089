import { SpotcheckError } from "@spotcheck/core";

const HINTS = {
  "no-content":
    "The spans of a run hold no prompt or no reply, so it cannot be judged. Switch content on in " +
    "the instrumentation: OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT, " +
    "ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content, TRACELOOP_TRACE_CONTENT=true, or the AI " +
    "SDK's recordInputs and recordOutputs. It must go on the spans: content in log records is not " +
    "read, so set the first of these to SPAN_ONLY if it has that choice. If only long " +
    "conversations lack it, raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT.",
  "cut-short":
    "The messages on a span were cut short, so its run cannot be judged. Raise " +
    "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT, OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT, " +
    "OTEL_SPAN_EVENT_COUNT_LIMIT, or the instrumentation's own limit on content.",
  unreadable: "The agents in a run's spans are nested too deeply to be read.",
  unfinished:
    "A run was given up because some of its spans are missing, or did not end in time or in the " +
    "memory set aside. End and export every span, read every stream to its end, or raise " +
    "maxIdleMs or maxBufferedBytes.",
};

type Cause = keyof typeof HINTS;

/** Spans that stand for a run, but from which it cannot be read. The message says what to do. */
export class Unreadable extends Error {
  override readonly cause: Cause;

  constructor(cause: Cause) {
    super(HINTS[cause]);
    this.cause = cause;
  }
}

/** Why reading a run threw. Any error that is not about the run is thrown again. */
export function whyUnreadable(error: unknown): { cause: string; reason: string } {
  if (error instanceof Unreadable) return { cause: error.cause, reason: error.message };
  if (error instanceof SpotcheckError) return { cause: "unreadable", reason: error.message };
  throw error;
}
