import { createClassificationEvaluator } from "@arizeai/phoenix-evals";
import { createOpenAI } from "ai-sdk-7-openai";
import { MODEL, TEMPLATE } from "../workload/question.ts";
import type { Evaluate, Setup } from "./subject.ts";

export function evaluator({ baseURL }: Setup): Evaluate {
  const classifier = createClassificationEvaluator({
    name: "helpful",
    model: createOpenAI({ baseURL, apiKey: "none" }).chat(MODEL),
    promptTemplate: TEMPLATE,
    choices: { pass: 1, fail: 0 },
    telemetry: { isEnabled: false },
  });
  return async ({ messages, response }) =>
    (await classifier.evaluate({ input: JSON.stringify(messages), output: response })).score === 1;
}
