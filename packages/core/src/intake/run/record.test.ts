import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { inputsEqual, toEvaluationInputs } from "./inputs.js";
import { recordRun } from "./record.js";
import { snapshotRun } from "./snapshot.js";
import { textOf } from "./text.js";
import { toRun } from "./to-run.js";

const record = (run) => recordRun(snapshotRun({ id: "r", agentName: "a", ...run }).run, 1000);
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const NO_OUTPUT = { messages: [{ role: "assistant", parts: [] }], text: "" };

describe("a transcript", () => {
  it("is split after the last user message that was answered", () => {
    const run = record({
      messages: [
        user("1"),
        assistant("2"),
        user("3"),
        assistant("4"),
        assistant(" "),
        user("5"),
        user("6"),
      ],
    });
    expect(run.inputs.messages.map(textOf)).toEqual(["1", "2", "3"]);
    expect(run.inputs.modelResponse).toMatchObject({ text: "4", messages: { length: 2 } });
    expect(run.followUp.map(textOf)).toEqual(["5", "6"]);
    expect(run.wholeConversation).toBe(true);
  });

  it("is all input when nothing was answered", () => {
    const run = record({ messages: [assistant("Welcome"), user("1")] });
    expect(run.inputs).toMatchObject({ messages: { length: 2 }, modelResponse: NO_OUTPUT });
  });

  it("does not take tool results for a user turn", () => {
    const call = assistant([{ type: "tool_use", id: "c", name: "t", input: {} }]);
    const result = user([{ type: "tool_result", tool_use_id: "c", content: "x" }]);
    expect(
      record({ messages: [user("1"), call, result, assistant("2")] }).inputs.messages,
    ).toHaveLength(1);
  });

  it.each([undefined, null, "", []].map((response) => [response]))(
    "with the response %j has no output",
    (response) => {
      expect(
        record({ messages: [user("1"), assistant("old")], response }).inputs.modelResponse,
      ).toEqual(NO_OUTPUT);
    },
  );
});

describe("inputs", () => {
  it("are frozen copies, equal by value", () => {
    const args = { a: [1] };
    const messages = [user("1"), assistant([{ type: "tool_use", name: "t", input: args }])];
    const before = toEvaluationInputs({ messages });
    expect(inputsEqual(before, toEvaluationInputs({ messages }))).toBe(true);
    args.a.push(2);
    expect(inputsEqual(before, toEvaluationInputs({ messages }))).toBe(false);
    expect(Object.isFrozen(before.modelResponse.messages[0].parts[0].arguments.a)).toBe(true);
  });

  it("start with the system prompt, once", () => {
    const system = { role: "system", content: "Be brief." };
    for (const run of [
      { system: "Be brief.", messages: "hi" },
      { system: [{ type: "text", text: "Be brief." }], messages: "hi" },
      { system, messages: [system, user("hi")] },
      { messages: { instructions: "Be brief.", input: "hi" } },
    ]) {
      expect(toEvaluationInputs(run).messages.map(textOf)).toEqual(["Be brief.", "hi"]);
    }
  });
});

it("records optional fields, and takes null as absent", () => {
  const nulls = { tenantId: null, completedAt: null, tools: null, metadata: null, system: null };
  expect(Object.keys(record({ messages: "hi", ...nulls }))).toEqual([
    "id",
    "tenantId",
    "agentName",
    "status",
    "completedAt",
    "inputs",
    "wholeConversation",
    "followUp",
  ]);
  expect(
    record({
      messages: "hi",
      response: { message: assistant("ok"), prompt_eval_count: 5, eval_count: 1 },
      completedAt: new Date(7),
      conversationId: 12,
      context: ["a", { pageContent: "b" }, { price: 3 }],
      tools: { weather: { description: "d", inputSchema: z.object({}), execute() {} } },
    }),
  ).toMatchObject({
    tenantId: "default",
    status: "completed",
    completedAt: 7,
    conversationId: "12",
    context: ["a", "b", '{"price":3}'],
    tools: [{ name: "weather", description: "d", parameters: { type: "object" } }],
    usage: { inputTokens: 5, outputTokens: 1 },
  });
});

it("keeps no credential of a tool definition", () => {
  const tools = [{ type: "mcp", server_label: "docs", authorization: "SECRET" }];
  expect(record({ messages: "hi", tools }).tools).toEqual([{ name: "docs" }]);
});

it.each([
  [{ messages: undefined }, /^messages is missing/],
  [{ messages: [] }, /holds no text/],
  [{ messages: " ", system: "SECRET" }, /holds no text/],
  [{ messages: [user([{ type: "odd", body: "SECRET" }])] }, /holds no text/],
  [{ messages: { question: "SECRET" } }, /pass its JSON text/],
  [{ messages: [user("hi"), { role: "SECRET", content: "x" }] }, /^messages\[1\] needs a role/],
  [{ messages: [{ role: "user", body: "SECRET" }] }, /neither content nor parts/],
  [{ messages: [user("hi"), { type: "reply", content: "SECRET" }] }, /^messages\[1\] needs a role/],
  [{ messages: [null] }, /is null, not a message/],
  [{ response: Promise.resolve("SECRET") }, /Await it/],
  [{ completedAt: "SECRET" }, /ISO 8601/],
  [{ completedAt: new Date(Number.NaN) }, /ISO 8601/],
  [{ completedAt: 1_766_000_000 }, /in seconds/],
  [{ metadata: "SECRET" }, /^metadata is a string/],
  [{ durationMs: -1 }, /^durationMs/],
  [{ tools: [{ description: "SECRET" }] }, /has no name/],
])("refuses %j with its cause, and quotes nothing", (fields, cause) => {
  const attempt = () => record({ messages: "hi", ...fields });
  expect(attempt).toThrow(cause);
  expect(attempt).toThrow(
    expect.objectContaining({
      code: "invalid-run",
      message: expect.not.stringContaining("SECRET"),
    }),
  );
});

describe("any run", () => {
  // biome-ignore format: a list of names reads best in rows
  const type = fc.constantFrom(
    "text", "thinking", "reasoning", "tool_use", "tool_result", "tool-call", "tool-result", "tool-x", "tool_call",
    "tool_call_response", "step-start", "image", "document", "media", "other", "odd", "function_call",
    "function_call_output", "web_search_call", "message",
  );
  const value = fc.oneof(fc.string(), fc.json({ maxDepth: 1 }), fc.jsonValue({ maxDepth: 1 }));
  const state = fc.constantFrom("output-available", "output-error");
  const keys = [
    "text",
    "content",
    "id",
    "name",
    "input",
    "output",
    "arguments",
    "response",
    "source",
    "kind",
    "data",
  ];
  const block = fc.record(
    { type, state, ...Object.fromEntries(keys.map((key) => [key, value])) },
    { requiredKeys: ["type"] },
  );
  const role = fc.constantFrom("system", "user", "user", "assistant", "assistant", "tool");
  const blocks = fc.array(block, { maxLength: 3 });
  const message = fc.oneof(
    fc.record({ role, content: fc.oneof(value, blocks) }),
    fc.record({ role, parts: blocks }),
    block,
  );
  const messages = fc.array(fc.oneof(fc.constant(user("hi")), message), { maxLength: 5 });
  const runs = fc.record(
    { messages, response: fc.oneof(value, messages), system: value, context: value },
    { requiredKeys: ["messages"] },
  );

  it("is refused as invalid, or is recorded the same after an export", async () => {
    let recorded = 0;
    const holds = fc.property(runs, (run) => {
      let first: ReturnType<typeof record>;
      try {
        first = record(run);
      } catch (error) {
        expect(error).toMatchObject({ code: "invalid-run" });
        return;
      }
      recorded++;
      expect(JSON.parse(JSON.stringify(first))).toStrictEqual(first);
      expect(record(JSON.parse(JSON.stringify(toRun(first))))).toStrictEqual(first);
    });
    await fc.assert(holds, { seed: 3, numRuns: 2000 });
    expect(recorded).toBeGreaterThan(500);
  });

  it("loses no message in the split", async () => {
    const turn = fc.record({
      role: fc.constantFrom("user", "assistant"),
      content: fc.string().map((text) => `.${text}`),
    });
    const holds = fc.property(fc.array(turn, { minLength: 1 }), (messages) => {
      const { inputs, followUp } = record({ messages });
      const all = [...inputs.messages, ...inputs.modelResponse.messages, ...followUp];
      expect(all.map(textOf).filter(Boolean)).toEqual(messages.map(({ content }) => content));
    });
    await fc.assert(holds, { seed: 4 });
  });
});
