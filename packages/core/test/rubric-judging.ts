import type { Judge, JudgeContext } from "../src/contracts/judge/judge.js";
import type { Run } from "../src/contracts/run.js";
import { recordRun } from "../src/intake/run/record.js";
import { snapshotRun } from "../src/intake/run/snapshot.js";
import { type LlmJudgeOptions, llmJudge } from "../src/judging/rubric/llm-judge.js";
import { type Script, scriptedModel } from "../src/testing/scripted-model.js";

export const rubric = {
  question: "How good is the answer?",
  labels: {
    excellent: { score: 100, description: "It is right." },
    poor: { score: 10, description: "It is wrong." },
  },
};

export const reply = (label: string, justification = "Checked the sum.") =>
  JSON.stringify({ justification, label });

/** One attempt, with no retry and no meter between the judge and its model. */
export async function attempt(judge: Judge, fields: Partial<Run> = {}, signal?: AbortSignal) {
  const given = { id: "run-1", agentName: "tutor", messages: "2 + 2?", ...fields };
  if (!fields.messages && !("response" in fields)) given.response = "5";
  const run = recordRun(snapshotRun(given).run, 0);
  const context: JudgeContext = {
    run,
    signal: signal ?? new AbortController().signal,
    generate: (model, request) => model.generate(request, { signal: context.signal }),
  };
  return judge.evaluate(run.inputs, context);
}

export function judgeSaying(script: Script, options: Partial<LlmJudgeOptions> = {}) {
  return llmJudge({ name: "quality", model: scriptedModel(script), rubric, ...options });
}

/** The request that a run leads to, with the verdict. */
export async function requestFor(run: Partial<Run>, options: Partial<LlmJudgeOptions> = {}) {
  const model = scriptedModel(reply("poor"));
  const verdict = await attempt(judgeSaying("", { model, ...options }), run);
  const [request] = model.requests;
  if (!request) throw new Error("No request was made.");
  return { ...request, verdict };
}

export const call = (id: string, name: string, args: unknown) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});
