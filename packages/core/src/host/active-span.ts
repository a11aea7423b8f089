// Every copy and version of OpenTelemetry's API finds the others under these two symbols. So the
// active span can be read without the package, and whichever copy the application has set up.
const API = Symbol.for("opentelemetry.js.api.1");
const SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

export type SpanIds = { readonly traceId: string; readonly spanId: string };

interface Api {
  context?: { active(): { getValue(key: symbol): { spanContext(): SpanIds } | undefined } };
}

/** The ids of the OpenTelemetry span that the caller is in, if any. Never throws. */
export function activeSpan(): SpanIds | undefined {
  try {
    const api = (globalThis as { [API]?: Api })[API];
    const { traceId = "", spanId = "" } =
      api?.context?.active().getValue(SPAN)?.spanContext() ?? {};
    // A tracer that is switched off gives ids of zeros.
    return /[^0]/.test(traceId) ? { traceId, spanId } : undefined;
  } catch {
    return undefined;
  }
}
