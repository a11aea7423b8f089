// Milliseconds for each operation on a small and on a large store of one kind.
import assert from "node:assert/strict";
import { createSpotcheck, type Filter, type Store } from "../../packages/core/dist/index.js";
import { answer, settings } from "../harness/probe.ts";
import { type Pair, type Timings, timePair } from "../harness/repeat.ts";
import { type Database, openStore } from "../subjects/database.ts";
import { admission, claim, fillQueue, settle } from "../workload/jobs.ts";

const given = settings<{ stores: Pair<Database>; queues: Pair<Database>; end: number }>();

const ROUNDS = 51;
const HOUR = { from: given.end - 3_600_000, to: given.end };
const FILTERS: Record<string, Filter> = {
  all: {},
  tenant: { tenantId: "tenant-1" },
  agent: { agentName: "agent-1" },
  judge: { judge: "judge-1" },
  "all three": { tenantId: "tenant-1", agentName: "agent-1", judge: "judge-1" },
  failed: { status: "failed" },
  "unknown agent": { agentName: "unknown" },
  "unknown judge": { judge: "unknown" },
};

const timings: Timings = {};

async function open({ small, large }: Pair<Database>): Promise<Pair<Store>> {
  return { small: await openStore(small), large: await openStore(large) };
}

async function compare<Subject>(
  name: string,
  subjects: Pair<Subject>,
  operation: (subject: Subject) => Promise<unknown>,
): Promise<void> {
  timings[name] = await timePair(ROUNDS, subjects, operation);
}

async function judgeOne(store: Store): Promise<void> {
  const [job] = await claim(store, 1);
  assert(job && (await settle(store, job)));
}

const stores = await open(given.stores);
const readers = {
  small: createSpotcheck({ store: stores.small }),
  large: createSpotcheck({ store: stores.large }),
};
for (const reader of Object.values(readers)) {
  assert.equal((await reader.results({ ...HOUR, limit: 10_000 })).items.length, 3600);
}
for (const [name, filter] of Object.entries(FILTERS)) {
  const worst = { ...filter, order: "worst" } as const;
  await compare(`summary: ${name}`, readers, (each) => each.summary({ ...filter, ...HOUR }));
  await compare(`newest: ${name}`, readers, (each) => each.results(filter));
  await compare(`worst: ${name}`, readers, (each) => each.results(worst));
  await compare(`an hour's worst: ${name}`, readers, (each) => each.results({ ...worst, ...HOUR }));
}
await compare("admit", stores, (store) => store.admit([admission("tenant-1")]));
await compare("claim and settle", stores, judgeOne);

const queues = await open(given.queues);
await fillQueue(queues.small, 1000, 10);
await fillQueue(queues.large, 50_000, 5000);
await compare("the same, 1,000 and 50,000 pending", queues, judgeOne);
answer(timings);
