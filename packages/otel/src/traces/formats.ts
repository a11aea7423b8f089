import { type Fields, fieldsOf, itemsOf } from "../spans/shapes.js";
import { type Attributes, hrTimeMs, type Span, textAttribute } from "../spans/span.js";
import { phoenixReader } from "./phoenix.js";

const ERROR_STATUS = new Set<unknown>([2, "STATUS_CODE_ERROR", "ERROR"]);
/** Deeper structured attributes are past what a run may hold in any case. */
const MAX_VALUE_DEPTH = 256;

/** OTLP JSON writes ids in hex, but plain protobuf JSON, as from Tempo, writes base64. */
function hexId(id: unknown): string {
  if (typeof id !== "string") return "";
  return id.endsWith("=") ? Buffer.from(id, "base64").toString("hex") : id.toLowerCase();
}

function errorOf(status: unknown): string | undefined {
  const { code, message } = fieldsOf(status);
  return ERROR_STATUS.has(code) ? String(message ?? "") : undefined;
}

function otlpValue(value: unknown, depth: number): unknown {
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } =
    fieldsOf(value);
  if (depth > MAX_VALUE_DEPTH) return null;
  if (arrayValue)
    return itemsOf(fieldsOf(arrayValue).values).map((item) => otlpValue(item, depth + 1));
  if (kvlistValue) return otlpAttributes(fieldsOf(kvlistValue).values, depth + 1);
  return (
    stringValue ?? boolValue ?? doubleValue ?? (intValue === undefined ? null : Number(intValue))
  );
}

function otlpAttributes(list: unknown, depth = 0): Attributes {
  return Object.fromEntries(itemsOf(list).map(({ key, value }) => [key, otlpValue(value, depth)]));
}

function otlpSpans(batch: Fields): Span[] {
  const service = textAttribute(
    otlpAttributes(fieldsOf(batch.resource).attributes),
    "service.name",
  );
  return itemsOf(batch.scopeSpans ?? batch.instrumentationLibrarySpans)
    .flatMap((scope) => itemsOf(scope.spans))
    .map((span) => ({
      traceId: hexId(span.traceId),
      spanId: hexId(span.spanId),
      parentSpanId: hexId(span.parentSpanId),
      name: span.name,
      startMs: Number(span.startTimeUnixNano) / 1e6 || 0,
      endMs: Number(span.endTimeUnixNano) / 1e6 || 0,
      error: errorOf(span.status),
      service,
      attributes: otlpAttributes(span.attributes),
    }));
}

function jaegerSpans(trace: Fields): Span[] {
  return itemsOf(trace.spans).map((span) => {
    const tags: Attributes = Object.fromEntries(
      itemsOf(span.tags).map(({ key, value }) => [key, value]),
    );
    const process = fieldsOf(span.process ?? fieldsOf(trace.processes)[String(span.processID)]);
    const references = itemsOf(span.references);
    const failed = tags.error === true || ERROR_STATUS.has(tags["otel.status_code"]);
    return {
      traceId: hexId(span.traceID ?? trace.traceID),
      spanId: hexId(span.spanID),
      parentSpanId: hexId(references.find(({ refType }) => refType === "CHILD_OF")?.spanID),
      name: span.operationName,
      startMs: Number(span.startTime) / 1000 || 0,
      endMs: (Number(span.startTime) + Number(span.duration)) / 1000 || 0,
      error: failed ? String(tags["otel.status_description"] ?? "") : undefined,
      service: textAttribute(process, "serviceName"),
      attributes: tags,
    };
  });
}

/** A span of the JavaScript SDK, written out as JSON. */
function sdkSpan(span: Fields): Span {
  const { traceId, spanId } = fieldsOf(span.spanContext);
  return {
    traceId: hexId(traceId),
    spanId: hexId(spanId),
    parentSpanId: hexId(span.parentSpanId ?? fieldsOf(span.parentSpanContext).spanId),
    name: span.name,
    startMs: hrTimeMs(span.startTime) || 0,
    endMs: hrTimeMs(span.endTime) || 0,
    error: errorOf(span.status),
    service: undefined,
    attributes: fieldsOf(span.attributes),
  };
}

/** How to read the value's spans, if it is in a known format. Tells without reading them. */
export function spanReader(value: unknown): (() => Span[]) | undefined {
  const outer = fieldsOf(value);
  const { resourceSpans = outer.batches } = fieldsOf(outer.trace ?? outer.result ?? outer);
  const batches = Array.isArray(resourceSpans) ? resourceSpans : [outer];
  const { scopeSpans, instrumentationLibrarySpans } = fieldsOf(batches[0]);
  if (scopeSpans || instrumentationLibrarySpans || Array.isArray(outer.resourceSpans)) {
    return () => itemsOf(batches).flatMap(otlpSpans);
  }
  const traces = Array.isArray(outer.data) ? outer.data : [outer];
  const { traceID, spans } = fieldsOf(traces[0]);
  if (traceID && Array.isArray(spans)) return () => itemsOf(traces).flatMap(jaegerSpans);
  return fieldsOf(outer.spanContext).spanId && outer.attributes
    ? () => [sdkSpan(outer)]
    : phoenixReader(outer);
}
