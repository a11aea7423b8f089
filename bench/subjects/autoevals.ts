import { LLMClassifierFromTemplate } from "autoevals";
import OpenAI from "openai";
import { MODEL, TEMPLATE } from "../workload/question.ts";
import type { Evaluate, Setup } from "./subject.ts";

export function evaluator({ baseURL }: Setup): Evaluate {
  // Typed by its own, older copy of the SDK.
  const client = new OpenAI({ baseURL, apiKey: "none" }) as never;
  const classify = LLMClassifierFromTemplate<{ input: string }>({
    name: "helpful",
    model: MODEL,
    promptTemplate: TEMPLATE,
    choiceScores: { pass: 1, fail: 0 },
  });
  return async ({ messages, response }) =>
    (await classify({ client, input: JSON.stringify(messages), output: response })).score === 1;
}
