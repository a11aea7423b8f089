import { context, INVALID_SPAN_CONTEXT, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import { captureOpenAI } from "@spotcheck/openai";
import { createApp } from "@spotcheck/server";
import OpenAI from "openai";
import { expect, it, vi } from "vitest";
import { capturedRuns } from "../support/captured-runs.ts";
import { loopback } from "../support/loopback.ts";
import { sendOpenAI } from "../support/openai-replies.ts";

const manager = new AsyncLocalStorageContextManager().enable();
context.setGlobalContextManager(manager);
const tracer = new TracerProvider().getTracer("test");
const run = { id: "r", agentName: "a", messages: "Hi", response: "Hello" };

async function ask(spotcheck) {
  const { url } = await loopback((request, response) => sendOpenAI(request, response, "Hello"));
  const client = captureOpenAI(new OpenAI({ baseURL: url, apiKey: "test" }), spotcheck, {
    agentName: "a",
  });
  await client.chat.completions.create({ model: "m", messages: [{ role: "user", content: "Hi" }] });
}

const WAYS = Object.entries({
  observe: (spotcheck) => spotcheck.observe(run),
  submit: (spotcheck) => spotcheck.submit(run),
  wrap: (spotcheck) => spotcheck.wrap(async () => "Hello", { agentName: "a" })("Hi"),
  scope: (spotcheck) => spotcheck.scope({ id: "r" }, () => ask(spotcheck)),
  "a captured client": ask,
});

async function inSpan(act, span = tracer.startSpan("request"), config = {}) {
  const { spotcheck, runs } = capturedRuns(config);
  await context.with(trace.setSpan(context.active(), span), () => act(spotcheck));
  return (await runs()).map(({ traceId, spanId }) => ({ traceId, spanId }));
}

it.each(WAYS)("a run from %s gets the ids of the active span", async (_, act) => {
  const span = tracer.startSpan("request");
  const { traceId, spanId } = span.spanContext();
  expect(await inSpan(act, span)).toEqual([{ traceId, spanId }]);
});

it.each(WAYS)("a run from %s that is not sampled never looks for it", async (_, act) => {
  const span = tracer.startSpan("request");
  const looked = vi.spyOn(span, "spanContext");
  await inSpan(act, span, { options: { sampleRate: 0 } });
  expect(looked).not.toHaveBeenCalled();
});

it("a run's own trace is not mixed with the active one", async () => {
  expect(await inSpan((spotcheck) => spotcheck.observe({ ...run, traceId: "own" }))).toEqual([
    { traceId: "own" },
  ]);
});

it("a tracer that is switched off gives no ids", async () => {
  const off = trace.wrapSpanContext(INVALID_SPAN_CONTEXT);
  expect(await inSpan((spotcheck) => spotcheck.observe(run), off)).toEqual([{}]);
});

it.each(
  Object.entries({
    judgeAll: (spotcheck) => spotcheck.judgeAll([run]),
    feedback: (spotcheck) => spotcheck.feedback({ runId: "r", positive: false, run }),
    "the HTTP API": (spotcheck) =>
      createApp({ spotcheck }).request("/api/runs", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(run),
      }),
  }),
)("a run from %s was made elsewhere, and gets none", async (_, act) => {
  expect(await inSpan(act)).toEqual([{}]);
});
