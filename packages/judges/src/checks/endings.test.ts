import { agreement, createSpotcheck, toolCalls } from "@spotcheck/core";
import { describe, expect, it } from "vitest";
import { dataDir } from "../../../../tests/support/outside.js";
import { judged, step, tauBench, user } from "../../test/judging.js";
import { catalog, emptyResponse, endedMidTask } from "../index.js";

async function scores(run, options?) {
  const results = await Promise.all(
    [emptyResponse(options), endedMidTask(options)].map((judge) => judged(judge, run)),
  );
  return results.map(({ score }) => score);
}

// biome-ignore format: a list of names reads best in rows
const FINAL = [
  "transfer_to_human_agents", "transferToHuman", "transfer_to_billing_agent", "escalate_to_human",
  "handoff", "mcp__desk__hand_over", "final_answer", "final_result", "submit", "done", "end_call",
];

it.each(FINAL)("passes a run that ends on %s", async (name) => {
  expect(await scores({ response: step(name) })).toEqual([100, 100]);
  expect(await scores({ messages: [user("Hi"), ...step(name)], response: null })).toEqual([
    100, 100,
  ]);
});

it.each(["transfer_to_savings", "transfer_funds", "submit_order", "finish_checkout", "get_agent"])(
  "fails a run that ends on %s",
  async (name) => {
    expect(await scores({ response: step(name) })).toEqual([0, 0]);
  },
);

it("fails a run whose hand-over failed", async () => {
  expect(await scores({ response: step("handoff", {}, "Error: nobody is in") })).toEqual([0, 0]);
});

it("takes further names from the catalogue", async () => {
  const judge = catalog
    .find(({ name }) => name === "ended-mid-task")
    .create({ finalTools: ["page"] });
  for (const name of ["page", "handoff"])
    expect((await judged(judge, { response: step(name) })).score).toBe(100);
});

describe.skipIf(!dataDir)("on tau-bench", () => {
  it("no default check disagrees with the reward more than chance does", async () => {
    const judges = catalog.flatMap(({ kind, create }) =>
      kind === "check" && create ? [create()] : [],
    );
    const spotcheck = createSpotcheck({ judges });
    const rows = [];
    for (const { traj, reward } of tauBench()) {
      const results = await spotcheck.evaluate({ id: "r", agentName: "a", messages: traj });
      for (const { judge, score } of results)
        if (score !== null) rows.push({ judge, score, label: 100 * reward, runId: "r" });
    }
    await spotcheck.close();
    for (const [judge, scored] of Map.groupBy(rows, (row) => row.judge)) {
      expect(agreement(scored, { passScore: 50 }).kappa ?? 0, judge).toBeGreaterThanOrEqual(-0.05);
    }
  });

  it("a run for each turn shows each call once", async () => {
    const called = [];
    const evaluate = (_, { run }) => ({
      score: called.push(...toolCalls(run).map(({ call }) => call.name)) && 0,
    });
    const spotcheck = createSpotcheck({ judges: [{ name: "calls", evaluate }] });
    for (const { traj } of tauBench()) {
      for (const [end, { role, content, tool_calls }] of traj.entries()) {
        if (role === "user" || role === "system" || (traj[end + 1]?.role ?? "user") !== "user")
          continue;
        const isAnswer = role === "assistant" && !tool_calls;
        const turn = {
          messages: traj.slice(0, isAnswer ? end : end + 1),
          response: isAnswer ? content : null,
        };
        await spotcheck.evaluate({ id: "r", agentName: "a", ...turn });
      }
    }
    await spotcheck.close();
    expect(called).toHaveLength(1164);
    expect(called).toEqual(
      tauBench().flatMap(({ traj }) =>
        traj.filter(({ role }) => role === "tool").map(({ name }) => name),
      ),
    );
  });
});
