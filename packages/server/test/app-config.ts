import { llmJudge, type SpotcheckConfig } from "@spotcheck/core";
import { openaiModel } from "@spotcheck/openai";
import { postgresStore } from "@spotcheck/postgres";
import { sqliteStore } from "@spotcheck/sqlite";
import OpenAI from "openai";

/** `place` is a SQLite file, or the name of a PostgreSQL schema. */
export function storeAt(place: string) {
  return place.endsWith(".db")
    ? sqliteStore({ path: place })
    : postgresStore({ connectionString: process.env.TEST_POSTGRES_URL ?? "", schema: place });
}

/** What an app and its worker share. A fair answer passes by default, and fails for this agent. */
export function appConfig(place: string, baseURL: string, wholeToo = false): SpotcheckConfig {
  const model = openaiModel({ model: "scripted", client: new OpenAI({ baseURL, apiKey: "none" }) });
  const labels = {
    good: { score: 100, description: "It helps." },
    fair: { score: 70, description: "It helps a little." },
    poor: { score: 0, description: "It does not help." },
  };
  const helpful = llmJudge({
    name: "helpful",
    model,
    rubric: { question: "Does it help?", labels },
  });
  const resolved = { ...helpful, name: "resolved", scope: "conversation" } as const;
  return {
    store: storeAt(place),
    judges: wholeToo ? [helpful, resolved] : [helpful],
    options: {
      enabled: true,
      sampleRate: 1,
      maxScoresPerHour: 10_000,
      agents: { support: { lowScoreThreshold: 80 } },
      budget: { tokensPerDay: 50_000_000 },
    },
  };
}
