// A host with 10,000 tenants that observes 500 runs a second, and samples a tenth.
import { setTimeout as sleep } from "node:timers/promises";
import { createSpotcheck, defineJudge } from "../../packages/core/dist/index.js";
import { type Blocks, watchBlocks } from "../harness/blocks.ts";
import { answer, settings } from "../harness/probe.ts";
import { type Database, openStore } from "../subjects/database.ts";
import { runId, seeded } from "../workload/transcripts.ts";

export interface Pacing extends Blocks {
  cpuMs: number;
  admitted: number;
  judged: number;
}

const TENANTS = 10_000;
const PER_SECOND = 500;
const RUNS = 20 * PER_SECOND;

const { database, paceCap } = settings<{ database: Database; paceCap?: false }>();
const store = await openStore(database);
// Every tenant has been seen within the hour.
const earlier = { agentName: "support", reason: "not-sampled", count: 100 };
await store.addCounts(
  Array.from({ length: TENANTS }, (_, index) => ({ ...earlier, tenantId: `tenant-${index}` })),
);

const judges = [defineJudge({ name: "instant", evaluate: () => ({ score: 100 }) })];
const spotcheck = createSpotcheck({
  store,
  judges,
  options: { enabled: true, sampleRate: 0.1, paceCap },
  onAlert() {},
});
let judged = 0;
spotcheck.onResult(() => judged++);

const random = seeded(1);
const before = process.cpuUsage();
const blocks = await watchBlocks(async () => {
  const start = performance.now();
  for (let index = 0; index < RUNS; index++) {
    const earlyMs = start + (index * 1000) / PER_SECOND - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    const ids = { id: runId(index), tenantId: `tenant-${random(TENANTS)}`, agentName: "support" };
    spotcheck.observe({ ...ids, messages: "Where is my parcel?", response: "On its way." });
  }
  await sleep(1000);
});
const { user, system } = process.cpuUsage(before);
const figures = { ...blocks, cpuMs: (user + system) / 1000, judged };
const admitted = (await spotcheck.status()).counts.admitted ?? 0;
answer({ ...figures, admitted } satisfies Pacing);
