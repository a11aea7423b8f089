import { toEvaluationInputs } from "@spotcheck/core";
import { expect, it } from "vitest";
import { outline } from "../../../../tests/support/captured-runs.js";
import { isTraceExport, traceReader } from "./index.js";

function read(records) {
  const reader = traceReader();
  return [...records.flatMap((record) => reader.add(record)), ...reader.end()].map(({ run }) => ({
    ...outline({ status: run.status, inputs: toEvaluationInputs(run) } as never),
    completedAt: run.completedAt,
  }));
}

const TIME = Date.UTC(2026, 2, 1, 9);
const span = (n, span_kind, attributes, fields = {}) => ({
  name: "stock",
  context: { trace_id: "t", span_id: `s${n}` },
  parent_id: n === 0 ? null : "s0",
  span_kind,
  start_time: new Date(TIME + n).toISOString(),
  end_time: new Date(TIME + 9).toISOString(),
  attributes,
  ...fields,
});
const row =
  (time) =>
  ({ context, attributes, start_time, end_time, ...rest }) => ({
    ...rest,
    "context.trace_id": context.trace_id,
    "context.span_id": context.span_id,
    start_time: time(start_time),
    end_time: time(end_time),
    "attributes.llm.tools": null,
    ...Object.fromEntries(
      Object.entries(attributes).map(([key, value]) => [`attributes.${key}`, value]),
    ),
  });

const ASK = { "message.role": "user", "message.content": "In stock?" };
const CALL = {
  tool_call: { id: "c", function: { name: "stock", arguments: '{"sku":12345678901234567891}' } },
};
const asking = {
  llm: {
    input_messages: [ASK],
    output_messages: [{ message: { role: "assistant", tool_calls: [CALL] } }],
  },
};
const answering = {
  "llm.input_messages": [ASK],
  "llm.output_messages": [{ "message.content": "Unsure." }],
};
const own = { input: { value: "In stock?" }, "output.value": "Unsure." };
const tool = (n, attributes = {}) =>
  span(
    n,
    "TOOL",
    { "input.value": '{"sku":12345678901234567891}', ...attributes },
    { status_code: "ERROR", status_message: "Offline" },
  );
const SPANS = [span(0, "AGENT", {}), span(1, "LLM", asking), tool(2), span(3, "LLM", answering)];
const failing = (id) => [
  {
    status: "completed",
    sent: ["user: In stock?"],
    said: [
      'call stock {"sku":"12345678901234567891"}',
      `error ${id}: Offline`,
      "assistant: Unsure.",
    ],
    completedAt: new Date(TIME + 9),
  },
];

it.each([
  ["objects", SPANS],
  ["a page", [{ data: SPANS }]],
  ["a trace", [{ traceId: "t", spans: SPANS }]],
  ["rows with milliseconds", SPANS.map(row(Date.parse))],
  ["rows with an offset", SPANS.map(row((iso) => iso.replace("T", " ").replace("Z", "000+00:00")))],
  ["rows with no zone", SPANS.map(row((iso) => iso.replace("Z", "")))],
  ["objects whose tool has an id of its own", SPANS.with(2, tool(2, { "tool.id": "other" }))],
])("reads Phoenix's spans as %s", (_, records) => {
  expect(read(records)).toEqual(failing("c"));
});

it.each([
  ["an agent with no model span", [span(0, "AGENT", own), tool(2)]],
  ["a chain with no model span", [span(0, "CHAIN", own), tool(2)]],
  ["a model whose span holds only text", [span(0, "AGENT", {}), tool(2), SPANS[3]]],
])("keeps the failed tool of %s", (_, records) => {
  expect(read(records)).toEqual(failing("s2"));
});

it("takes a chain that has only an input and an output for a run", () => {
  expect(read([span(0, "CHAIN", own)])).toMatchObject([{ said: ["assistant: Unsure."] }]);
});

it("does not take a run that carries its trace's ids for a span", () => {
  expect(isTraceExport({ ...span(0, "AGENT", {}), messages: "Hi" })).toBe(false);
});
