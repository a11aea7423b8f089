import { createOpenAI } from "@ai-sdk/openai";
import { Agent, type AgentEvalConfig, buildScorer } from "@voltagent/core";
import { generateText, Output } from "ai";
import { z } from "zod";
import { LABELS, MODEL, promptFor, QUESTION } from "../workload/question.ts";
import { instantModel } from "./instant-model.ts";
import type { Live, LiveSetup } from "./subject.ts";

/** The judge is a plain AI SDK call, which is lighter than the judge agent of VoltAgent's own. */
function scoring({ baseURL, onScore }: LiveSetup, rate: number): AgentEvalConfig {
  const model = createOpenAI({ baseURL, apiKey: "none" }).chat(MODEL);
  const output = Output.object({ schema: z.object({ reason: z.string(), label: z.enum(LABELS) }) });
  const scorer = buildScorer({ id: "helpful" })
    .score(async ({ payload }) => {
      const prompt = promptFor(payload.rawInput, payload.output);
      const reply = await generateText({ model, output, system: QUESTION, prompt });
      return reply.output.label === "pass" ? 1 : 0;
    })
    .build();
  return {
    sampling: { type: "ratio", rate },
    scorers: { helpful: { scorer, onResult: ({ score }) => onScore?.(score === 1) } },
  };
}

export function live(setup: LiveSetup): Live {
  const agent = new Agent({
    name: "support",
    instructions: "Help the customer.",
    model: instantModel,
    memory: false,
    eval: setup.sampleRate === undefined ? undefined : scoring(setup, setup.sampleRate),
  });
  // Passed on to the AI SDK, which would otherwise print a warning for each request.
  const options = { allowSystemInMessages: true } as object;
  return { serve: ({ messages }) => agent.generateText(messages, options) };
}
