import { readFileSync } from "node:fs";
import {
  createSpotcheck,
  type Judge,
  memoryStore,
  type Run,
  type SpotcheckConfig,
} from "@spotcheck/core";
import { dataDir } from "../../../tests/support/outside.js";

/** The result of one attempt by one judge. */
export async function judged(judge: Judge, run: Partial<Run>, config: SpotcheckConfig = {}) {
  const store = memoryStore();
  const spotcheck = createSpotcheck({ judges: [judge], maxAttempts: 1, store, ...config });
  const [result] = await spotcheck.evaluate({
    id: "run-1",
    agentName: "support",
    messages: "Hello",
    ...run,
  });
  await spotcheck.close();
  // A failure has no score either, and must not pass for a skip.
  return result.status === "failed" ? { ...result, score: undefined } : result;
}

export const says = (content: string) => ({ role: "assistant", content });
export const user = (content: string) => ({ role: "user", content });

/** A tool call and its result. Every call has the same id, as some providers' do. */
export function step(name: string, args: unknown = {}, result = "ok") {
  const written = typeof args === "string" ? args : JSON.stringify(args);
  return [
    {
      role: "assistant",
      tool_calls: [{ id: "call", type: "function", function: { name, arguments: written } }],
    },
    { role: "tool", tool_call_id: "call", content: result },
  ];
}

/** A run that has all that any rubric needs. */
export const fullRun = {
  system: "Be brief.",
  context: ["Order 7 ships today."],
  reference: "Today.",
  messages: [user("When?"), ...step("find"), says("Today."), user("Thanks.")],
};

export const reply = (label: string) => JSON.stringify({ justification: `It is ${label}.`, label });

/** The 200 conversations of tau-bench (Sierra Research, MIT). */
export function tauBench(): { traj: { role: string; content: string | null }[]; info: object }[] {
  return JSON.parse(readFileSync(`${dataDir}/tau-bench/gpt-4o-airline.json`, "utf8"));
}
