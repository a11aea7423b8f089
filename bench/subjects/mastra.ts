import { createOpenAI } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { createScorer, type MastraScorers } from "@mastra/core/evals";
import { Mastra } from "@mastra/core/mastra";
import { InMemoryStore } from "@mastra/core/storage";
import { z } from "zod";
import { LABELS, MODEL, promptFor, QUESTION } from "../workload/question.ts";
import { instantModel } from "./instant-model.ts";
import type { Live, LiveSetup } from "./subject.ts";

function scoring({ baseURL, onScore }: LiveSetup, rate: number): MastraScorers {
  const model = createOpenAI({ baseURL, apiKey: "none" }).chat(MODEL);
  const scorer = createScorer({
    id: "helpful",
    description: QUESTION,
    type: "agent",
    judge: { model, instructions: QUESTION },
  })
    .analyze({
      description: QUESTION,
      outputSchema: z.object({ reason: z.string(), label: z.enum(LABELS) }),
      createPrompt: ({ run: { input, output } }) => {
        const turns = input?.inputMessages.map(({ role, content }) => [role, content.parts]);
        return promptFor([input?.systemMessages, turns], JSON.stringify(output[0]?.content.parts));
      },
    })
    .generateScore(({ results }) => {
      const passed = results.analyzeStepResult.label === "pass";
      onScore?.(passed);
      return Number(passed);
    });
  return { helpful: { scorer, sampling: { type: "ratio", rate } } };
}

export function live(setup: LiveSetup): Live {
  const support = new Agent({
    id: "support",
    name: "support",
    instructions: "Help the customer.",
    model: instantModel,
    scorers: setup.sampleRate === undefined ? undefined : scoring(setup, setup.sampleRate),
  });
  const mastra = new Mastra({ agents: { support }, storage: new InMemoryStore() });
  const agent = mastra.getAgent("support");
  return { serve: ({ messages }) => agent.generate(messages) };
}
