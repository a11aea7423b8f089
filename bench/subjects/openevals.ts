import OpenAI from "openai";
import { createLLMAsJudge } from "openevals";
import { MODEL, QUESTION } from "../workload/question.ts";
import type { Evaluate, Setup } from "./subject.ts";

export function evaluator({ baseURL }: Setup): Evaluate {
  const judge = createLLMAsJudge({
    prompt: `${QUESTION}\n\nConversation:\n{inputs}\n\nAnswer:\n{outputs}`,
    judge: new OpenAI({ baseURL, apiKey: "none" }),
    model: MODEL,
  });
  return async ({ messages, response }) =>
    (await judge({ inputs: JSON.stringify(messages), outputs: response })).score === true;
}
