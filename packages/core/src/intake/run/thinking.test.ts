import { expect, it } from "vitest";
import { toEvaluationInputs } from "./inputs.js";

const partsOf = (response) =>
  toEvaluationInputs({ messages: "Hi", response }).modelResponse.messages[0].parts.map(
    ({ type, content }) => `${type}: ${content}`,
  );

it.each(
  [
    "<think>\nHm.\n</think>\n\nYes.",
    "Hm.\n</think>\n\nYes.",
    "Hm. </think> Yes.",
    "<thinking>Hm.</thinking>Yes.",
    "[THINK]Hm.[/THINK]Yes.",
    "◁think▷Hm.◁/think▷Yes.",
    "<seed:think>Hm.</seed:think>Yes.",
    [
      { type: "text", text: "<think>H" },
      { type: "text", text: "m.</think>Yes." },
    ],
  ].map((response) => [response]),
)("parts the thinking from the answer in %j", (response) => {
  expect(partsOf(response)).toEqual(["reasoning: Hm.", "text: Yes."]);
});

it("has no answer when the thinking was cut off, and no thinking when it was empty", () => {
  expect(partsOf("<think>The user wants `a")).toEqual(["reasoning: The user wants `a"]);
  expect(partsOf("<think>\n\n</think>\n\nYes.")).toEqual(["text: Yes."]);
});

it.each([
  "Cut at `</think>`.",
  "[Thinking] is the first chapter.",
  "It writes:\n```\n<think>a</think>\n```",
  "Qwen puts it between <think> and </think> tags.",
  "Split on </think> and keep the rest.",
  'Split on "</think>" first.',
  '{"raw": "a</think>b"}',
])("leaves an answer about the tags whole: %j", (text) => {
  expect(partsOf(text)).toEqual([`text: ${text}`]);
});

it("leaves the user's words whole", () => {
  const [{ parts }] = toEvaluationInputs({ messages: "<think>a</think>b" }).messages;
  expect(parts).toEqual([{ type: "text", content: "<think>a</think>b" }]);
});
