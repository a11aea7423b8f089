import type { Count, RecordedRun, Result } from "../../packages/core/dist/index.js";
import { runId, seeded } from "./transcripts.ts";

export interface History {
  results: number;
  /** The runs are spread evenly over this time, up to `end`. */
  spanMs: number;
  end: number;
  /** Default: 20. */
  tenants?: number;
  /** In each conversation. Default: 4. */
  turns?: number;
  /** Alerts have yet to see the results from this time on. Default: they have seen all. */
  unseenFrom?: number;
}

export interface Batch {
  runs: RecordedRun[];
  results: Result[];
  counts: (Count & { minute: number })[];
}

export const JUDGES = ["judge-0", "judge-1", "judge-2", "judge-3"];
const RUNS_PER_BATCH = 2500;
const SCORES = [0, 25, 50, 50, 75, 75, 75, 100, 100, 100, 100, 100];
const REASON = "The agent looked up the order, and its answer agrees with the tools. ".repeat(3);
const ANSWER = "It left the warehouse today.";
const INPUTS: RecordedRun["inputs"] = {
  messages: [{ role: "user", parts: [{ type: "text", content: "Where is my parcel?" }] }],
  modelResponse: {
    messages: [{ role: "assistant", parts: [{ type: "text", content: ANSWER }] }],
    text: ANSWER,
  },
};

/** Conversations go round the tenants, three agents and three releases. */
export function pastRun(history: History, index: number): RecordedRun {
  const { results, spanMs, end, tenants = 20, turns = 4 } = history;
  const conversation = Math.floor(index / turns);
  return {
    id: runId(index),
    tenantId: `tenant-${conversation % tenants}`,
    agentName: `agent-${conversation % 3}`,
    status: "completed",
    completedAt: Math.round(end - spanMs + (index * spanMs * JUDGES.length) / results),
    conversationId: `conversation-${conversation}`,
    metadata: { release: `1.${(conversation % 7) % 3}` },
    inputs: INPUTS,
    wholeConversation: false,
    followUp: [],
  };
}

function resultOf(run: RecordedRun, judge: string, random: (below: number) => number): Result {
  const { id, tenantId, agentName, completedAt, conversationId, metadata } = run;
  const outcome =
    random(100) === 0
      ? { status: "failed", score: null, code: "timeout", reason: "The judge took too long." }
      : { status: "scored", score: SCORES[random(SCORES.length)], reason: REASON };
  const judging = {
    ...{ judgedAt: completedAt, latencyMs: 900, attempts: 1, model: "openai:small" },
    ...{ usage: { inputTokens: 4000, outputTokens: 30 }, costUsd: 0.001 },
  };
  return {
    ...{ runId: id, tenantId, agentName, judge, version: "1", ...outcome, ...judging },
    ...{ inclusionProbability: 0.1, completedAt, conversationId, metadata },
  } as Result;
}

/** The history from its oldest run on. The same settings give the same history. */
export function* batchesOf(history: History): Generator<Batch> {
  const random = seeded(1);
  const total = history.results / JUDGES.length;
  for (let first = 0; first < total; first += RUNS_PER_BATCH) {
    const length = Math.min(RUNS_PER_BATCH, total - first);
    const runs = Array.from({ length }, (_, index) => pastRun(history, first + index));
    yield {
      runs,
      results: runs.flatMap((run) => JUDGES.map((judge) => resultOf(run, judge, random))),
      counts: runs.flatMap(({ tenantId, agentName, completedAt }) => {
        const place = { tenantId, agentName, minute: Math.floor(completedAt / 60_000) };
        return [
          { ...place, reason: "admitted", count: 1 },
          { ...place, reason: "not-sampled", count: 9 },
        ];
      }),
    };
  }
}
