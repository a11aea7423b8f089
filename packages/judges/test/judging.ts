import { readFileSync } from "node:fs";
import type { Judge, Run } from "@spotcheck/core";
import { dataDir } from "../../../tests/support/outside.js";
import { recordRun } from "../../core/src/run/record.js";
import { snapshotRun } from "../../core/src/run/snapshot.js";

export async function judged(judge: Judge, fields: Partial<Run>) {
  const given = { id: "run-1", agentName: "support", messages: "Hello", ...fields };
  const run = recordRun(snapshotRun(given).run, 0);
  const { inputs } = run;
  const signal = new AbortController().signal;
  const verdict = await judge.evaluate(inputs, {
    run,
    signal,
    generate: (model, request) => model.generate(request, { signal }),
  });
  return "skip" in verdict
    ? { status: "skipped", score: null, reason: verdict.skip }
    : { status: "scored", ...verdict };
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
