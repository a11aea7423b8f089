import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { capturedRuns, outline } from "../../../../tests/support/captured-runs.js";
import { dataDir } from "../../../../tests/support/outside.js";
import { agent, answers, calls, chat, says, toolRun } from "../../test/tracing.js";
import { isTraceExport, traceReader } from "./index.js";

const span = (spanId, parentSpanId, attributes, second = 1, traceId = "t") => ({
  spanContext: { traceId, spanId },
  parentSpanId,
  attributes,
  startTime: [second, 0],
  endTime: [second, 5e8],
});

function readAll(records, options?) {
  const reader = traceReader(options);
  return [...records.flatMap((record) => reader.add(record)), ...reader.end()];
}

it("gives the same run for spans in any order, some of them twice", async () => {
  const spans = [
    span("a", undefined, agent("a")),
    span("h", "a", {}),
    span("1", "h", chat([says("user", "Hi")], calls("c")), 2),
    span("2", "a", toolRun("c", "rain"), 3),
    span("3", "a", answers("Rain."), 4),
  ];
  const expected = readAll(spans);
  expect(expected).toMatchObject([
    { run: { id: "t-a", completedAt: new Date(1500), response: { length: 3 } } },
  ]);
  const shuffled = fc.shuffledSubarray([...spans, spans[2]], { minLength: 6 });
  await fc.assert(
    fc.property(shuffled, (records) => void expect(readAll(records)).toEqual(expected)),
    { seed: 1 },
  );
});

it("lets go of the quietest traces as it reads, and never of the current one", () => {
  const reader = traceReader({ maxBufferedBytes: 2000 });
  const early = Array.from({ length: 100 }, (_, index) => [
    ...reader.add(span("1", "a", answers("Hi"), 1, `t${index}`)),
    ...reader.add(span("a", undefined, agent("a"), 1, `t${index}`)),
  ]).flat();
  expect(early.length).toBeGreaterThan(95);
  expect([...early, ...reader.end()].map(({ run }) => run?.agentName)).toEqual(
    Array(100).fill("a"),
  );
});

it("reads a chain of 50,000 spans", () => {
  const chain = Array.from({ length: 50_000 }, (_, index) =>
    span(`s${index + 1}`, `s${index}`, {}),
  );
  expect(
    readAll([span("s0", undefined, agent("a")), ...chain, span("m", "s50000", answers("Hi"))]),
  ).toHaveLength(1);
});

it("reads base64 ids, named statuses and structured attributes", () => {
  const object = (fields) => ({
    kvlistValue: { values: Object.entries(fields).map(([key, value]) => ({ key, value })) },
  });
  const message = object({ role: { stringValue: "user" }, content: { stringValue: "Hi" } });
  const attributes = [
    { key: "gen_ai.input.messages", value: { arrayValue: { values: [message] } } },
  ];
  const spans = [
    {
      traceId: "AAAAAAAAAAAAAAAAAAAA/w==",
      spanId: "AAAAAAAAAAE=",
      status: { code: "STATUS_CODE_ERROR" },
      attributes,
    },
  ];
  expect(readAll([{ trace: { resourceSpans: [{ scopeSpans: [{ spans }] }] } }])).toMatchObject([
    {
      run: {
        traceId: "ff".padStart(32, "0"),
        spanId: "0000000000000001",
        status: "failed",
        messages: [says("user", "Hi")],
      },
    },
  ]);
});

it("reports a run that cannot be read, and goes on", () => {
  const found = readAll([
    span("1", undefined, agent("empty")),
    span("2", undefined, { ...answers("Hi"), "gen_ai.input.messages": '[{"role":"us' }, 2),
    span("3", undefined, { ...answers("Hi"), "gen_ai.input.messages": '[{"who":"SECRET"}]' }, 3),
    span("4", undefined, answers("Hi"), 4),
  ]);
  expect(found.map(({ cause }) => cause)).toEqual([
    "no-content",
    "cut-short",
    "unreadable",
    undefined,
  ]);
  expect(JSON.stringify(found)).not.toContain("SECRET");
});

it.each([null, "text", { messages: "Hi" }, { data: [1] }, { batches: [{ size: 1 }] }])(
  "does not take %j for an export",
  (value) => {
    expect(isTraceExport(value)).toBe(false);
    expect(() => traceReader().add(value)).toThrow(/not an export of spans/);
  },
);

describe.skipIf(!dataDir)("public traces", () => {
  const read = (path) => JSON.parse(readFileSync(`${dataDir}/spans/${path}.json`, "utf8"));
  async function record(records) {
    const { spotcheck, runs, errors } = capturedRuns();
    const found = readAll(records);
    for (const { run } of found) if (run) spotcheck.observe(run);
    const recorded = await runs();
    expect(errors).toEqual([]);
    return { recorded, causes: found.flatMap(({ cause }) => cause ?? []) };
  }
  const starting = (...heads) => heads.map((head) => expect.stringMatching(new RegExp(`^${head}`)));
  const listsReleases = starting(
    "call helm_list_releases",
    "result call_",
    "assistant: There are two Helm releases",
  );

  it.each([
    ["helm", listsReleases, 3776, []],
    ["k8s", starting("assistant: To list all Helm releases"), 2203, []],
    // A span is missing between the controller's agent span, which has no content, and the agent's.
    ["tempo_export_with_batches", listsReleases, 4648, ["no-content"]],
  ])("reads the run in %s", async (file, said, inputTokens, unread) => {
    const { recorded, causes } = await record([read(`agentevals/${file}`)]);
    expect(recorded.map(outline)).toEqual([
      { status: "completed", sent: starting("system: ", "user: list"), said },
    ]);
    expect(recorded[0].usage?.inputTokens).toBe(inputTokens);
    expect(causes).toEqual(unread);
  });

  it("reads the four generations among the AI SDK's ten spans", async () => {
    const { recorded, causes } = await record(read("openinference/vercel-ai-v6-all-spans"));
    expect(recorded.map(({ inputs }) => inputs.modelResponse.text).sort()).toEqual(
      starting("3 \\+ 3 equals 6", "In code", "Lines of code", '{"name":"Scrambled Eggs"'),
    );
    expect(causes).toEqual([]);
  });

  it.each([
    "openinference_client_span_input_output_only",
    "openinference_client_span_tool_calls",
    "otel_genai_client_span_tool_calls",
    "otel_genai_deprecated_client_span_tool_calls",
  ])("reads the attributes of %s", async (file) => {
    const { recorded } = await record([
      span("1", undefined, read(`openinference/attribute-examples/${file}`)),
    ]);
    const said = starting(
      "assistant: Absolutely",
      'call get_weather {"location":"Paris"}',
      "result 1234: rainy",
      "assistant: The weather in Paris",
    );
    expect(recorded.map(outline)).toEqual([
      { status: "completed", sent: ["user: Weather in Paris?"], said },
    ]);
  });
});
