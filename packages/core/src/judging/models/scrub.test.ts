import * as fc from "fast-check";
import { expect, it } from "vitest";
import { scrub } from "./scrub.js";

const PROMPT = "My name is Ada, at ada@example.com.\nMy order 48213 never arrived at the house.";

it.each([
  ["Unsupported parameter: 'temperature'.", "Unsupported parameter: 'temperature'."],
  ["Bad input: order 48213 never arrived", "Bad input:…"],
  ["Blocked word 'ada@example.com'.", "Blocked word '[hidden]'."],
  ["Blocked number 48213, limit 4096.", "Blocked number [hidden], limit 4096."],
  ['Bad input: "\\u004d\\u0079 name"', 'Bad input: "…'],
  ["No access for hunter2-hunter2.", "No access for [hidden]."],
  ["No access for sk-proj-****abcd.", "No access for [hidden]."],
  ["Bad URL http://ada:pw@localhost/api", "Bad URL [hidden]"],
  ["Two\nlines \u001b[31mred", "Two lines [31mred"],
])("turns %j into %j", (message, expected) => {
  expect(scrub(message, PROMPT, ["hunter2-hunter2"])).toBe(expected);
});

it("cuts a long message short", () => {
  expect(scrub("no ".repeat(1e6), PROMPT, [])).toHaveLength(401);
});

it("shows no echo of any prompt", async () => {
  const prompts = fc.stringMatching(/^[a-z ]{16,200}$/);
  await fc.assert(
    fc.property(prompts, (prompt) => scrub(`BAD:${prompt}`, prompt, []) === "BAD:…"),
    { seed: 1 },
  );
});
