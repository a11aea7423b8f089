// Throughput on PostgreSQL with a judge that takes 200 ms, for one worker process and for four.
// Usage: node tests/store-scaling/workers.ts postgres://…
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createSpotcheck, defineJudge } from "@spotcheck/core";
import { postgresStore } from "@spotcheck/postgres";
import pg from "pg";

const RUNS_PER_WORKER = 400;
const [connectionString = "", workerSchema] = process.argv.slice(2);

const slow = defineJudge({ name: "slow", evaluate: () => sleep(200, { score: 100 }) });

function instance(schema: string, worker: "manual" | false) {
  const store = postgresStore({ connectionString, schema });
  const options = { enabled: true, sampleRate: 1, maxScoresPerHour: 1_000_000 };
  return createSpotcheck({ store, judges: [slow], worker, options });
}

async function runsPerSecond(workers: number) {
  const schema = `spotcheck_workers_${process.pid}_${workers}`;
  const app = instance(schema, false);
  const runs = RUNS_PER_WORKER * workers;
  for (let index = 0; index < runs; index++) {
    const header = { id: `run-${index}`, tenantId: `tenant-${index % 10}`, agentName: "support" };
    app.observe({ ...header, messages: "Hello. ".repeat(2000), response: "Hi." });
  }
  await app.flush();
  const children = Array.from({ length: workers }, () =>
    fork(import.meta.filename, [connectionString, schema]),
  );
  await Promise.all(children.map((child) => once(child, "message")));
  const start = Date.now();
  for (const child of children) child.send("start");
  await Promise.all(children.map((child) => once(child, "exit")));
  const { items } = await app.results({ status: "scored", limit: 10_000 });
  await app.close();
  const pool = new pg.Pool({ connectionString });
  await pool.query(`DROP SCHEMA ${schema}, ${schema}_queue CASCADE`).finally(() => pool.end());
  if (items.length !== runs) throw new Error(`Only ${items.length} of ${runs} runs were scored.`);
  return (runs * 1000) / (Math.max(...items.map(({ judgedAt }) => judgedAt)) - start);
}

if (workerSchema) {
  const worker = instance(workerSchema, "manual");
  await worker.status();
  process.send?.("ready");
  await once(process, "message");
  await worker.drain();
  await worker.close();
  process.disconnect();
} else {
  const [one, four] = [await runsPerSecond(1), await runsPerSecond(4)];
  console.log(`Runs a second: ${one.toFixed(1)} with one worker, ${four.toFixed(1)} with four.`);
  console.log(`Ratio: ${(four / one).toFixed(2)}`);
}
