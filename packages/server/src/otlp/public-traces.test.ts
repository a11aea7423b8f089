import { readFileSync } from "node:fs";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { traceReader } from "@spotcheck/otel/traces";
import { describe, expect, test, vi } from "vitest";
import { capturedRuns } from "../../../../tests/support/captured-runs.js";
import { dataDir } from "../../../../tests/support/outside.js";
import { PROTOBUF, protobuf, span } from "../../test/otlp.js";
import { createApp } from "../index.js";

const hex = (id) => (id?.endsWith("=") ? Buffer.from(id, "base64").toString("hex") : id);
const plain = ({ intValue, arrayValue, ...rest }) =>
  arrayValue?.values?.map(plain) ??
  (intValue === undefined ? Object.values(rest)[0] : Number(intValue));
const listed = (list = [], read = (value) => value) =>
  Object.fromEntries(list.map(({ key, value }) => [key, read(value)]));
const fromNanos = (nanos) => [Number(BigInt(nanos) / 10n ** 9n), Number(BigInt(nanos) % 10n ** 9n)];

// Each file's spans as an SDK would hand them to its exporter.
const fromJaeger = ({ data: [{ spans, processes }] }) =>
  spans.map((each) =>
    span(each.spanID, each.references[0]?.spanID, listed(each.tags), {
      trace: each.traceID,
      name: each.operationName,
      startTime: fromNanos(`${each.startTime}000`),
      endTime: fromNanos(`${each.startTime + each.duration}000`),
      resource: { "service.name": processes[each.processID].serviceName },
    }),
  );
const fromTempo = ({ batches }) =>
  batches.flatMap(({ resource, scopeSpans, instrumentationLibrarySpans }) =>
    (scopeSpans ?? instrumentationLibrarySpans)
      .flatMap(({ spans }) => spans)
      .map((each) =>
        span(hex(each.spanId), hex(each.parentSpanId), listed(each.attributes, plain), {
          trace: hex(each.traceId),
          name: each.name,
          isRemote: each.kind === "SPAN_KIND_SERVER",
          startTime: fromNanos(each.startTimeUnixNano),
          endTime: fromNanos(each.endTimeUnixNano),
          resource: listed(resource.attributes, plain),
        }),
      ),
  );
const fromSdk = (spans) =>
  spans.map(({ spanContext: { traceId, spanId }, attributes, ...rest }) =>
    span(spanId, undefined, attributes, { trace: traceId, ...rest }),
  );

const inOrder = (runs) =>
  runs
    .map((run) => ({ ...run, durationMs: Math.round(run.durationMs) }))
    .sort((a, b) => a.id.localeCompare(b.id));

describe.skipIf(!dataDir).each([
  ["agentevals/helm", fromJaeger, 1],
  ["agentevals/k8s", fromJaeger, 1],
  ["agentevals/tempo_export_with_batches", fromTempo, 1],
  ["openinference/vercel-ai-v6-all-spans", fromSdk, 4],
])("%s gives the same runs over HTTP as from its file", (name, toSpans, count) => {
  const JSON_TYPE = { "content-type": "application/json" };
  /** One span to a request, from the last to the first, and then all of them again. */
  const scattered = (encode) => (file) =>
    [
      ...toSpans(file)
        .reverse()
        .map((each) => [each]),
      toSpans(file),
    ].map(encode);

  test.each([
    ["as it is", JSON_TYPE, (file) => [file].flat().map((each) => JSON.stringify(each))],
    ["in protobuf", PROTOBUF, scattered(protobuf)],
    ["in JSON", JSON_TYPE, scattered((spans) => JsonTraceSerializer.serializeRequest(spans))],
  ])("%s", async (_, headers, bodies) => {
    const file = JSON.parse(readFileSync(`${dataDir}/spans/${name}.json`, "utf8"));
    const [direct, served] = [capturedRuns(), capturedRuns()];
    const reader = traceReader();
    for (const { run } of [...[file].flat().flatMap(reader.add), ...reader.end()])
      if (run) direct.spotcheck.observe(run);

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    const app = createApp({ spotcheck: served.spotcheck });
    for (const body of bodies(file))
      expect((await app.request("/v1/traces", { method: "POST", headers, body })).status).toBe(200);
    await vi.advanceTimersByTimeAsync(30_000).finally(vi.useRealTimers);

    const expected = inOrder(await direct.runs());
    expect(expected).toHaveLength(count);
    expect(inOrder(await served.runs())).toEqual(expected);
  });
});
