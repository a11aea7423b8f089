import { context, SpanStatusCode } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import {
  InMemorySpanExporter,
  SimpleSpanProcessor,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { capturedRuns } from "../../../tests/support/captured-runs.js";
import { captureSpans } from "../src/index.js";

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

/** The real SDK, with Spotcheck's processor beside an exporter. */
export function tracing({ config = {}, options = {}, spanLimits = {}, resource = {} } = {}) {
  const rig = capturedRuns(config);
  const exporter = new InMemorySpanExporter();
  const spanProcessors = [
    captureSpans(rig.spotcheck, options),
    new SimpleSpanProcessor({ exporter }),
  ];
  const provider = new TracerProvider({
    spanProcessors,
    spanLimits,
    resource: resourceFromAttributes(resource),
  });
  const tracer = provider.getTracer("test");

  /** Runs `body` in a span, which fails if it throws. */
  const span = (attributes, body = () => {}) =>
    tracer.startActiveSpan("span", { attributes }, async (active) => {
      try {
        return await body(active);
      } catch (error) {
        active.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
      } finally {
        active.end();
      }
    });

  async function otlp() {
    await provider.forceFlush();
    const bytes = JsonTraceSerializer.serializeRequest(exporter.getFinishedSpans());
    return JSON.parse(new TextDecoder().decode(bytes));
  }

  async function counts() {
    await rig.spotcheck.flush();
    return (await rig.spotcheck.status()).counts;
  }
  return { ...rig, provider, tracer, span, otlp, counts };
}

export * from "./spans.js";
