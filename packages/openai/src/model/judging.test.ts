// What a provider's faults amount to once the worker, a rubric and the real SDK are put together.
import { llmJudge } from "@spotcheck/core";
import { expect, it } from "vitest";
import { capturedRuns } from "../../../../tests/support/captured-runs.ts";
import { loopback, sendJson } from "../../../../tests/support/loopback.ts";
import { type Said, sendOpenAI } from "../../../../tests/support/openai-replies.ts";
import { RUBRIC, VERDICT } from "../../../../tests/support/test-capture.ts";
import { chat } from "../../test/vendors.ts";
import { openaiModel } from "./openai-model.js";

/** A number is an HTTP error. The last answer repeats. */
async function judge(answers: (Said | number)[], error = {}) {
  const { url, requests } = await loopback((request, response) => {
    const answer = answers[requests.length - 1] ?? answers.at(-1);
    if (typeof answer !== "number") return sendOpenAI(request, response, answer);
    sendJson(response, { error }, answer, { "retry-after-ms": "1" });
  });
  const client = chat.connect(url).withOptions({ maxRetries: 5 });
  const model = openaiModel({ model: "m", client });
  const { spotcheck } = capturedRuns({
    judges: [llmJudge({ name: "good", model, rubric: RUBRIC })],
    maxAttempts: 2,
  });
  const run = { id: "r1", agentName: "support", messages: "Hi", response: "Hello" };
  const result = (await spotcheck.evaluate(run)).find(({ judge }) => judge === "good");
  return { result, calls: requests.length };
}

it("retries a rate limit, and then scores", async () => {
  expect(await judge([429, { text: VERDICT }])).toMatchObject({ result: { score: 100 }, calls: 2 });
});

it("retries in one layer, whatever the client's own setting, and never scores an outage", async () => {
  expect(await judge([503])).toMatchObject({ result: { status: "failed", score: null }, calls: 2 });
});

it.each([
  [401, {}, /Check the key/],
  [404, {}, /Check the model's name/],
  [429, { type: "insufficient_quota" }, /Add credit/],
])("does not retry HTTP %i with %j, and names the fix", async (status, error, fix) => {
  const { result, calls } = await judge([status], error);
  expect(JSON.stringify(result)).toMatch(fix);
  expect([result?.status, calls]).toEqual(["failed", 1]);
});

it("fails a cut-off reply, names the option, and counts its usage", async () => {
  const { result } = await judge([{ text: VERDICT.slice(0, -2), finish: "truncated" }]);
  expect(result).toMatchObject({ status: "failed", usage: { outputTokens: 10 } });
  expect(JSON.stringify(result)).toContain("maxOutputTokens");
});

it("fails a refusal", async () => {
  const { result } = await judge([{ text: "No.", finish: "refused" }]);
  expect(result).toMatchObject({ status: "failed", score: null });
});

it("keeps a verdict that has no usage, at an unknown cost", async () => {
  const { result } = await judge([{ text: VERDICT, usage: null }]);
  expect([result?.score, result?.usage, result?.costUsd]).toEqual([100, undefined, null]);
});
