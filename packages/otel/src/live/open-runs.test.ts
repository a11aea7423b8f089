import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { context, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, it } from "vitest";
import { capturedRuns } from "../../../../tests/support/captured-runs.js";
import { answers } from "../../test/tracing.js";
import { captureSpans } from "./capture-spans.js";

it("does not keep the past of a trace in which each span starts the next", async () => {
  const { spotcheck } = capturedRuns({ options: { sampleRate: 0 } });
  const tracer = new TracerProvider({ spanProcessors: [captureSpans(spotcheck)] }).getTracer(
    "test",
  );
  const spans: WeakRef<object>[] = [];
  let latest = ROOT_CONTEXT;
  for (let count = 0; count < 100; count++) {
    const attributes = count % 2 ? answers("Hi") : {};
    const span = context.with(latest, () => tracer.startSpan("tick", { attributes }));
    span.end();
    spans.push(new WeakRef(span));
    latest = trace.setSpan(ROOT_CONTEXT, span);
  }
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  expect(spans.slice(5, 95).filter((span) => span.deref())).toHaveLength(0);
  expect(trace.getSpan(latest)).toBe(spans[99].deref());
});
