import { context, SpanStatusCode } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import {
  InMemorySpanExporter,
  SimpleSpanProcessor,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { capturedRuns } from "../../../tests/support/captured-runs.js";
import { captureSpans } from "../src/index.js";

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

/** The real SDK, with Spotcheck's processor beside an exporter. */
export function tracing({ config = {}, options = {}, spanLimits = {} } = {}) {
  const rig = capturedRuns(config);
  const exporter = new InMemorySpanExporter();
  const spanProcessors = [
    captureSpans(rig.spotcheck, options),
    new SimpleSpanProcessor({ exporter }),
  ];
  const provider = new TracerProvider({ spanProcessors, spanLimits });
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

export const says = (role, content) => ({ role, parts: [{ type: "text", content }] });
export const calls = (id) => ({
  role: "assistant",
  parts: [{ type: "tool_call", id, name: "weather", arguments: {} }],
});
export const agent = (name) => ({
  "gen_ai.operation.name": "invoke_agent",
  "gen_ai.agent.name": name,
});
export const chat = (input, output?) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.input.messages": JSON.stringify(input),
  "gen_ai.output.messages": output && JSON.stringify([output]),
});
export const answers = (text) => chat([says("user", "Hi")], says("assistant", text));
export const toolRun = (id, result?) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.call.id": id,
  "gen_ai.tool.call.result": result,
});
