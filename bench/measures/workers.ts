import assert from "node:assert/strict";
import { withPostgres } from "../harness/fixtures.ts";
import { nextMessage, startProbe } from "../harness/probe.ts";
import { interleave } from "../harness/repeat.ts";
import { atLeast, figures } from "../harness/report.ts";
import { member } from "../subjects/fleet.ts";
import { transcripts } from "../workload/transcripts.ts";

const RUNS_PER_WORKER = 400;
const WORKERS = { "one worker": 1, "four workers": 4 };

async function runsPerSecond(connectionString: string, count: number): Promise<number> {
  const fleet = { connectionString, schema: `fleet_${Date.now()}` };
  const app = member(fleet, false);
  const runs = transcripts(RUNS_PER_WORKER * count);
  for (const run of runs) app.observe(run);
  await app.flush();

  const children = Array.from({ length: count }, () => startProbe("worker", fleet));
  await Promise.all(children.map(nextMessage));
  const start = Date.now();
  for (const child of children) child.send("start");
  await Promise.all(children.map(nextMessage));

  const { items } = await app.results({ status: "scored", limit: 10_000 });
  await app.close();
  assert.equal(items.length, runs.length);
  return (runs.length * 1000) / (Math.max(...items.map(({ judgedAt }) => judgedAt)) - start);
}

export async function workers(): Promise<void> {
  const samples = await withPostgres((url) =>
    interleave(3, ["one worker", "four workers"], (size) => runsPerSecond(url, WORKERS[size])),
  );
  const rates = figures(samples, "runs a second");
  atLeast("times one worker", rates["four workers"] / rates["one worker"], 3.5);
}
