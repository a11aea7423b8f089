import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, it, onTestFinished, vi } from "vitest";
import { PATIENTLY } from "../../packages/cli/test/workspace.ts";
import { agent, answers, calls, chat, says, toolRun } from "../../packages/otel/test/spans.ts";
import { otlpServer } from "../support/otlp-server.ts";

function tracing({ url, headers }, Exporter = ProtobufExporter, compression = "none") {
  const exporter = new Exporter({ url: `${url}/v1/traces`, headers, compression });
  const provider = new TracerProvider({ spanProcessors: [new BatchSpanProcessor({ exporter })] });
  onTestFinished(() => provider.shutdown());
  const start = (attributes, parent?) =>
    provider
      .getTracer("test")
      .startSpan(
        "span",
        { attributes },
        parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT,
      );
  return { start, flush: () => provider.forceFlush() };
}

it.each([
  ["protobuf", "none", ProtobufExporter],
  ["protobuf", "gzip", ProtobufExporter],
  ["JSON", "none", JsonExporter],
  ["JSON", "gzip", JsonExporter],
])(
  "%s with compression %s gives one run, which a sub-agent's tool fails",
  async (_, compression, Exporter) => {
    const server = await otlpServer(
      "--trace-settle 300ms --trace-url https://traces.example/{traceId}",
    );
    const { start, flush } = tracing(server, Exporter, compression);
    const request = start({});
    const support = start(agent("support"), request);
    start(chat([says("user", "Hi")], calls("outer")), support).end();
    const tool = start(toolRun("outer", "rain"), support);
    const finder = start(agent("finder"), tool);
    start(chat([says("user", "Find")], calls("inner")), finder).end();
    start(toolRun("inner"), finder)
      .setStatus({ code: SpanStatusCode.ERROR, message: "down" })
      .end();
    start(answers("Rain, I guess."), finder).end();
    finder.end();
    for (let count = 0; count < 1200; count++) start({ "db.system.name": "redis" }).end();
    // The sub-agent has settled, as this later run shows, and its parent is still at work.
    start(answers("Another run")).end();
    await flush();
    expect(await server.judged(1)).toMatchObject([{ results: [{ status: "skipped" }] }]);

    tool.end();
    start(answers("Rain."), support).end();
    support.end();
    request.end();
    await flush();
    const pages = await server.judged(2);
    const { traceId, spanId } = support.spanContext();
    expect(pages).toHaveLength(2);
    expect(pages.find(({ run }) => run.agentName === "support")).toMatchObject({
      run: { traceId, spanId, subAgents: [{ agentName: "finder", toolCallId: "outer" }] },
      traceUrl: `https://traces.example/${traceId}`,
      results: [{ score: 0, reason: expect.stringMatching(/finder.*down/) }],
    });
  },
);

it("says in the log why a trace gave no run", async () => {
  const server = await otlpServer();
  const { start, flush } = tracing(server);
  start({ "gen_ai.operation.name": "chat" }).end();
  await flush();
  await vi.waitFor(() => expect(server.output.stderr).toContain("Switch content on"), PATIENTLY);
});

it("on SIGTERM, stores the traces that are whole and counts the others", async () => {
  const server = await otlpServer("--trace-settle 1h");
  const { start, flush } = tracing(server);
  start(answers("Whole")).end();
  start(answers("Half"), start(agent("working"))).end();
  await flush();
  server.child.kill("SIGTERM");
  expect(await server.exitCode).toBe(0);
  const { counts } = (await server.folder.cli("status --json")).json;
  expect(counts).toEqual({ admitted: 1, "invalid:unfinished": 1 });
});
