import * as fc from "fast-check";
import { expect, it } from "vitest";
import { pairToolCalls, toolCalls } from "./tool-calls.js";

const calls = (...pairs) => ({
  role: "assistant",
  parts: pairs.map(([id, name]) => ({ type: "tool_call", id, name, arguments: {} })),
});
const result = (response, id?, name?) => ({
  role: "tool",
  parts: [{ type: "tool_call_response", id, name, response }],
});
const responses = (messages) => pairToolCalls(messages).map((pair) => pair.result?.response);

it("pairs parallel calls whose results come in any order", async () => {
  const ids = ["a", "b", "c", "d", "e"];
  const holds = fc.property(fc.shuffledSubarray(ids), (answered) => {
    const messages = [
      calls(...ids.map((id) => [id, "t"])),
      ...answered.map((id) => result(id, id)),
    ];
    expect(responses(messages)).toEqual(ids.map((id) => (answered.includes(id) ? id : undefined)));
  });
  await fc.assert(holds, { seed: 5 });
});

it("gives each use of an id its own result", () => {
  expect(
    responses([
      calls(["a", "t"]),
      result(1, "a"),
      calls(["a", "t"], ["a", "t"]),
      result(2, "a"),
      result(3, "a"),
    ]),
  ).toEqual([1, 2, 3]);
});

it("does not give an abandoned call the result of a later one", () => {
  expect(
    responses([calls(["a", "t"]), { role: "user", parts: [] }, calls(["a", "t"]), result(1, "a")]),
  ).toEqual([undefined, 1]);
});

it("pairs by name, or else by order, where there are no ids", () => {
  const both = calls([undefined, "x"], [undefined, "y"]);
  expect(responses([both, result(1, undefined, "y"), result(2, undefined, "x")])).toEqual([2, 1]);
  expect(responses([both, result(1), result(2)])).toEqual([1, 2]);
});

it("gives no call the result of another id", () => {
  expect(responses([calls(["a", "t"]), result(1, "b", "t")])).toEqual([undefined]);
});

it("pairs 50,000 parallel calls that share an id", () => {
  const many = Array.from({ length: 50_000 }, (_, index) => index);
  const step = { role: "assistant", parts: many.flatMap(() => calls(["a", "t"]).parts) };
  expect(responses([step, ...many.map((index) => result(index, "a"))])).toEqual(many);
});

it("covers a whole conversation, or else what happened in the response", () => {
  const inputs = {
    messages: [
      calls(["a", "earlier"]),
      result(1, "a"),
      calls(["b", "approved"]),
      { role: "user", parts: [] },
    ],
    modelResponse: { messages: [result(2, "b"), calls(["c", "new"])], text: "" },
  };
  const names = (wholeConversation) =>
    toolCalls({ inputs, wholeConversation }).map(({ call }) => call.name);
  expect(names(true)).toEqual(["earlier", "approved", "new"]);
  expect(names(false)).toEqual(["approved", "new"]);
});
