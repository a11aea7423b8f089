import { ExactMatch, Factuality, Levenshtein, ValidJSON } from "autoevals";
import { describe, expect, it } from "vitest";
import { loopback } from "../../../../tests/support/loopback.js";
import { sendOpenAI } from "../../../../tests/support/openai-replies.js";
import { judged } from "../../test/judging.js";
import { fromScorer } from "../index.js";

const run = { messages: "Which pet?", response: "kitten", reference: "mitten" };

describe("with autoevals", () => {
  it.each([
    // One edit in six letters.
    [Levenshtein, 83.333333],
    [ExactMatch, 0],
    [ValidJSON, 0],
  ])("scales a score to 0 to 100 (%#)", async (scorer, score) => {
    expect((await judged(fromScorer({ name: "theirs", scorer }), run)).score).toBe(score);
  });

  it("skips a run that lacks what the scorer needs", async () => {
    const judge = fromScorer({ name: "close", scorer: Levenshtein, needs: ["reference"] });
    expect((await judged(judge, { response: "kitten" })).reason).toBe("The run has no reference.");
  });

  it("keeps a model's choice and rationale", async () => {
    const choice = { reasons: "It adds detail.", choice: "B" };
    const server = await loopback((request, response) =>
      sendOpenAI(request, response, {
        toolCalls: [{ id: "1", name: "select_choice", arguments: choice }],
      }),
    );
    const connection = { openAiBaseUrl: server.url, openAiApiKey: "test", model: "gpt-4o" };
    const scorer = (args: { input: string; output: string }) =>
      Factuality({ ...args, ...connection });
    const result = await judged(fromScorer({ name: "factuality", scorer }), run);
    expect(result).toMatchObject({ score: 60, label: "B", reason: "It adds detail." });
    expect(server.requests[0].text).toMatch(/Which pet\?.*mitten.*kitten/);
  });
});

it("speaks the names of openevals", async () => {
  const judge = fromScorer({
    name: "same",
    scorer: ({ inputs, outputs, referenceOutputs }) => ({
      key: "same",
      score: outputs !== referenceOutputs,
      comment: `${inputs} ${outputs} ${referenceOutputs}`,
    }),
  });
  expect(await judged(judge, run)).toMatchObject({
    score: 100,
    reason: "Which pet? kitten mitten",
  });
});

it.each([
  [0.57, 57],
  [false, 0],
  [null, null],
  [{ score: null }, null],
])("takes %j for %j", async (result, score) => {
  expect((await judged(fromScorer({ name: "a", scorer: () => result }), run)).score).toBe(score);
});

it.each([
  [85, "invalid-verdict"],
  [Number.NaN, "invalid-verdict"],
  [undefined, "invalid-verdict"],
  [{ value: 1 }, "invalid-verdict"],
  [{ score: 0, error: "Down." }, "judge-threw"],
])("never takes %j for a score", async (result, code) => {
  const judge = fromScorer({ name: "a", scorer: () => result as never });
  expect(await judged(judge, run)).toMatchObject({ status: "failed", code });
});
