import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";

const hrTime = (ms: number) => [Math.floor(ms / 1000), Math.round((ms % 1000) * 1e6)];

/** A span as the SDK hands it to an exporter. Short ids are padded. */
export function span(
  id: string,
  parent: string | undefined,
  attributes: object,
  more: object = {},
) {
  const {
    trace = "1",
    startMs = 1000,
    endMs = startMs + 1,
    isRemote,
    resource = {},
    ...rest
  } = more;
  const traceId = trace.padStart(32, "0");
  return {
    name: "span",
    kind: 0,
    spanContext: () => ({ traceId, spanId: id.padStart(16, "0"), traceFlags: 1 }),
    parentSpanContext: parent && { traceId, spanId: parent.padStart(16, "0"), isRemote },
    startTime: hrTime(startMs),
    endTime: hrTime(endMs),
    status: { code: 0 },
    attributes,
    events: [],
    links: [],
    resource: { attributes: resource },
    instrumentationScope: { name: "test" },
    ...rest,
  };
}

export const PROTOBUF = { "content-type": "application/x-protobuf" };
export const protobuf = (spans: object[]) => ProtobufTraceSerializer.serializeRequest(spans);
