// Judges runs from the spans that Anthropic's SDK emits, and sends the results back out as
// OpenTelemetry events and metrics. Needs ANTHROPIC_API_KEY.
import Anthropic from "@anthropic-ai/sdk";
import {
  ConsoleLogRecordExporter,
  LoggerProvider,
  SimpleLogRecordProcessor,
} from "@opentelemetry/sdk-logs";
import {
  ConsoleMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";
import { captureSpans, exportResults } from "@spotcheck/otel";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [emptyResponse()],
});

const tracerProvider = new TracerProvider({
  spanProcessors: [captureSpans(spotcheck, { agentName: "support" })],
});
const loggerProvider = new LoggerProvider({
  processors: [new SimpleLogRecordProcessor({ exporter: new ConsoleLogRecordExporter() })],
});
const meterProvider = new MeterProvider({
  readers: [new PeriodicExportingMetricReader({ exporter: new ConsoleMetricExporter() })],
});
exportResults(spotcheck, { loggerProvider, meterProvider });

const client = new Anthropic({
  openTelemetry: { tracerProvider, traces: { contentMode: "content" } },
});
await client.messages.create({
  model: "claude-haiku-5-5",
  max_tokens: 200,
  messages: [{ role: "user", content: "How do I reset my password?" }],
});

await tracerProvider.shutdown();
await spotcheck.drain();
await Promise.all([loggerProvider.shutdown(), meterProvider.shutdown()]);
await spotcheck.close();
