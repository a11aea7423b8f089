// Milliseconds for each operation on a small and on a large store of one kind.
import assert from "node:assert/strict";
import { join } from "node:path";
import { createSpotcheck, type Filter, type Store } from "../../packages/core/dist/index.js";
import { postgresStore } from "../../packages/postgres/dist/index.js";
import { sqliteStore } from "../../packages/sqlite/dist/index.js";
import { answer, settings } from "../harness/probe.ts";
import { interleave, median } from "../harness/repeat.ts";
import { fillPostgres, fillSqlite, NOW } from "../workload/history.ts";
import { admission, claim, fillQueue, settle } from "../workload/jobs.ts";

type Pair<Value> = Record<"small" | "large", Value>;
export type Timings = Record<string, Pair<number>>;

const ROUNDS = 51;
const HOUR = { from: NOW - 3_600_000, to: NOW };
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

const { folder = "", url } = settings<{ folder?: string; url?: string }>();
const timings: Timings = {};

async function open(schema: string, results = 0): Promise<Store> {
  const path = join(folder, schema);
  const store = url ? postgresStore({ connectionString: url, schema }) : sqliteStore({ path });
  await store.queue();
  if (results > 0) await (url ? fillPostgres(url, schema, results) : fillSqlite(path, results));
  return store;
}

async function compare<Subject>(
  name: string,
  subjects: Pair<Subject>,
  operation: (subject: Subject) => Promise<unknown>,
): Promise<void> {
  const { small, large } = await interleave(ROUNDS, ["small", "large"], async (size) => {
    const start = performance.now();
    await operation(subjects[size]);
    return performance.now() - start;
  });
  timings[name] = { small: median(small), large: median(large) };
}

async function judgeOne(store: Store): Promise<void> {
  const [job] = await claim(store, 1);
  assert(job && (await settle(store, job)));
}

const stores = { small: await open("small", 100_000), large: await open("large", 1_000_000) };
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

const queues = { small: await open("shallow"), large: await open("deep") };
await fillQueue(queues.small, 1000, 10);
await fillQueue(queues.large, 50_000, 5000);
await compare("the same, 1,000 and 50,000 pending", queues, judgeOne);
answer(timings);
