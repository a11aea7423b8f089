import { expect, it } from "vitest";
import { asking, harness, runOf, runsOf } from "../../../test/harness.js";
import { scriptedModel } from "../../testing/index.js";

const PER_TOKEN = { test: 1e-5, dear: 1e-3 };
const prices = {
  costUsd: ({ modelId }, usage) =>
    PER_TOKEN[modelId] && PER_TOKEN[modelId] * (usage.inputTokens + usage.outputTokens),
};
const replying = (outputTokens, modelId?) =>
  scriptedModel({
    text: "80",
    finish: "complete",
    modelId,
    usage: { inputTokens: 100, outputTokens },
  });

it.each([
  ["ignores the output limit", replying(29_900)],
  ["answers with a dearer model", replying(200, "dear")],
])("after a server %s, calls reserve by what was seen", async (_, model) => {
  const options = { budget: { usdPerDay: 1 } };
  const { spotcheck, submitAll, drain, errors } = harness({
    judges: [asking(model)],
    prices,
    options,
  });
  await submitAll([runOf("first")]);
  await drain();
  await submitAll(runsOf(20));
  await drain();
  // Each call costs $0.30.
  expect(model.requests.length).toBeLessThanOrEqual(3);
  expect((await spotcheck.status()).budgets[0].used).toBeCloseTo(0.3 * model.requests.length);
  expect(errors.map(({ message }) => message)).toEqual([
    expect.stringContaining("most that was seen"),
  ]);
});

it.each([
  ["dear", 0.11],
  ["unlisted", 0.0011],
])("records the model that replied, %s, and prices it if it can", async (modelId, costUsd) => {
  const { spotcheck, finish } = harness({ judges: [asking(replying(10, modelId))], prices });
  expect(await finish(spotcheck.evaluate(runOf("a")))).toMatchObject([
    { model: `scripted:${modelId}`, costUsd: expect.closeTo(costUsd, 9) },
  ]);
});
