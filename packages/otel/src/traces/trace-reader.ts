import { SpotcheckError } from "@spotcheck/core";
import { groupRuns, type RunSpans } from "../spans/group.js";
import { type Span, sizeOf } from "../spans/span.js";
import { spanReader } from "./formats.js";
import { slim, type TracedRun, toRuns } from "./traced-run.js";

export interface TraceReaderOptions {
  /** For runs whose spans name no agent. Default: the service's name. */
  agentName?: string | undefined;
  /** Traces are held up to this size, since their spans may be far apart. Default: 32 MiB. */
  maxBufferedBytes?: number | undefined;
}

export interface TraceReader {
  /** Takes one parsed export, or one line of it. Returns the runs of traces that it lets go of. */
  add(traceExport: unknown): TracedRun[];
  /** Returns the runs of all traces that are still held. */
  end(): TracedRun[];
}

/** Whether parsed JSON is an export of spans: OTLP, Tempo's, Jaeger's, Phoenix's, or a span of the SDK. */
export function isTraceExport(value: unknown): boolean {
  return spanReader(value) !== undefined;
}

/** Turns exported spans into runs, piece by piece and in bounded memory. */
export function traceReader(options: TraceReaderOptions = {}): TraceReader {
  const { agentName, maxBufferedBytes = 32 * 2 ** 20 } = options;
  /** The trace that has been quiet for longest comes first. */
  const traces = new Map<string, { spans: Map<string, Span>; bytes: number }>();
  let bytes = 0;

  function hold(span: Span): void {
    const trace = traces.get(span.traceId) ?? { spans: new Map(), bytes: 0 };
    traces.delete(span.traceId);
    traces.set(span.traceId, trace);
    if (trace.spans.has(span.spanId)) return;
    const size = sizeOf(span);
    trace.spans.set(span.spanId, span);
    trace.bytes += size;
    bytes += size;
  }

  function release(keep: { bytes: number; traces: number }): TracedRun[] {
    const released: RunSpans[][] = [];
    for (const [id, trace] of traces) {
      if (bytes <= keep.bytes || traces.size <= keep.traces) break;
      traces.delete(id);
      bytes -= trace.bytes;
      released.push(groupRuns(trace.spans, "export"));
    }
    return released.flat().flatMap((spans) => toRuns(spans, agentName));
  }

  return {
    add(traceExport) {
      const spans = spanReader(traceExport)?.();
      if (!spans?.every(({ traceId, spanId }) => traceId && spanId)) {
        const message =
          "This is not an export of spans, each with a trace id and a span id. Pass OTLP JSON, or the JSON of Tempo, Jaeger or Phoenix.";
        throw new SpotcheckError("invalid-argument", message);
      }
      for (const span of spans) hold(slim(span));
      // The trace that is being read is never cut in two, up to a far larger size.
      return release({ bytes: maxBufferedBytes, traces: bytes > 8 * maxBufferedBytes ? 0 : 1 });
    },
    end: () => release({ bytes: 0, traces: 0 }),
  };
}
