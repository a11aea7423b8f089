import { createSpotcheck, type Judge, type JudgeModel, memoryStore } from "@spotcheck/core";
import { scriptedModel } from "@spotcheck/core/testing";
import { describe, expect, it } from "vitest";
import { dataDir } from "../../../../tests/support/outside.js";
import { fullRun, judged, reply, tauBench } from "../../test/judging.js";
import { catalog, criteria, taskCompletion } from "../index.js";

const everyRubric = (model: JudgeModel): Judge[] =>
  catalog
    .filter(({ kind, name }) => kind === "rubric" && name !== "classify")
    .map(({ create }) => create?.({ model }) ?? criteria("Is polite", { model }));

const firstLabelModel = (fields = {}) =>
  scriptedModel(
    ({ schema }) => reply(JSON.stringify(schema).match(/"enum":\["(\w+)/)?.[1] ?? ""),
    fields,
  );

async function skippedBy(run: object) {
  const model = firstLabelModel();
  const judges = everyRubric(model);
  const results = await Promise.all(judges.map((judge) => judged(judge, run)));
  const skipped = judges.filter((_, index) => results[index].status === "skipped");
  expect(model.requests).toHaveLength(judges.length - skipped.length);
  return skipped.map(({ name }) => name);
}

it("every rubric applies to a run that has everything", async () => {
  expect(await skippedBy(fullRun)).toEqual([]);
});

it("a rubric skips, with no call, a run that lacks what it needs", async () => {
  expect(await skippedBy({ response: "Hi." })).toEqual([
    "groundedness",
    "retrieval-quality",
    "tool-call-accuracy",
    "equivalence",
    "instruction-adherence",
    "user-frustration",
    "consistency",
    "conversation-frustration",
  ]);
});

it("a silent agent is still judged on its task, but not on its writing", async () => {
  const skipped = await skippedBy({ ...fullRun, response: null });
  expect(skipped).toEqual(expect.arrayContaining(["fluency", "coherence", "safety"]));
  expect(skipped).not.toContain("task-completion");
});

it("takes your guidance and examples, as a new version", async () => {
  const model = firstLabelModel();
  const examples = [{ run: "Handed over.", justification: "Our policy.", label: "completed" }];
  const judge = taskCompletion({ model, guidance: "A hand-over is fine.", examples });
  await judged(judge, fullRun);
  expect(model.requests[0].system).toMatch(/tool result shows.*A hand-over is fine.*Our policy/s);
  expect(judge.version).not.toBe(taskCompletion({ model }).version);
});

it("says how to give a model when it is missing, or passed on its own", () => {
  for (const options of [undefined, {}, { model: "gpt-5" }, firstLabelModel()]) {
    expect(() => taskCompletion(options as never)).toThrow("{ model: openaiModel(");
  }
});

it("criteria is named after its sentence, and grades by it", async () => {
  const model = scriptedModel(reply("not_met"));
  const judge = criteria("Never promises a refund.", { model });
  expect(judge.name).toBe("never-promises-a-refund");
  expect(await judged(judge, fullRun)).toMatchObject({ score: 0, label: "not_met" });
  expect(model.requests[0].system).toContain("Never promises a refund.");
  expect(criteria("polite ".repeat(30), { model }).name).toBe(Array(8).fill("polite").join("-"));
  expect(() => criteria(" ", { model })).toThrow("begin with a sentence");
});

describe.skipIf(!dataDir)("on tau-bench", () => {
  it.each([
    [60_000, false],
    [8000, true],
  ])("every rubric renders all 200 runs in %d characters", async (budget, clips) => {
    const model = firstLabelModel(clips ? { maxPromptChars: budget } : {});
    const spotcheck = createSpotcheck({ judges: everyRubric(model), store: memoryStore() });
    const results = [];
    for (const { traj, info } of tauBench()) {
      const run = { ...fullRun, system: undefined, messages: traj, metadata: info };
      const before = model.requests.length;
      results.push(...(await spotcheck.evaluate({ id: "run", agentName: "airline", ...run })));
      const request = traj.find(({ role }) => role === "user")?.content;
      for (const { system, prompt } of model.requests.slice(before)) {
        expect(system.length + prompt.length).toBeLessThanOrEqual(budget);
        expect(prompt.includes(request ?? "")).toBe(true);
      }
    }
    await spotcheck.close();
    // Only tool-call-accuracy skips, on the 18 runs with no tool call.
    expect(model.requests).toHaveLength(18 * 200 - 18);
    expect(results.some((result) => "details" in result)).toBe(clips);
  });
});
