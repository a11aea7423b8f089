import type { LanguageModel } from "ai";
import { transcript } from "../workload/transcripts.ts";

const { response } = transcript(0);

/** The model of a peer's agent. It answers from memory, so that only the judge's calls go out. */
export const instantModel: Extract<LanguageModel, { specificationVersion: "v3" }> = {
  specificationVersion: "v3",
  provider: "instant",
  modelId: "instant",
  supportedUrls: {},
  doGenerate: async () => ({
    content: [{ type: "text", text: response }],
    finishReason: { unified: "stop", raw: "stop" },
    usage: {
      inputTokens: { total: 4000, noCache: 4000, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 100, text: 100, reasoning: 0 },
    },
    warnings: [],
  }),
  doStream: () => Promise.reject(new Error("The agents in this benchmark do not stream.")),
};
