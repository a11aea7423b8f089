// Times each store operation on 100,000 and on 1,000,000 results, and claims on a short and a
// deep queue. Usage: node tests/store-scaling/measure.ts [postgres://…]. With no URL: SQLite.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ResultQuery, Store } from "@spotcheck/core";
import { postgresStore } from "@spotcheck/postgres";
import { sqliteStore } from "@spotcheck/sqlite";
import pg from "pg";
import { admission, claim, settle } from "../support/store-samples.ts";
import { fillPostgres, fillSqlite, NOW } from "./fill.ts";

const url = process.argv[2];
const directory = mkdtempSync(join(tmpdir(), "spotcheck-"));
const opened = new Map<string, Store>();

async function open(results: number) {
  const schema = `spotcheck_scaling_${process.pid}_${opened.size}`;
  const path = join(directory, schema);
  const store = url ? postgresStore({ connectionString: url, schema }) : sqliteStore({ path });
  opened.set(schema, store);
  await store.queue();
  if (results > 0) await (url ? fillPostgres(url, schema, results) : fillSqlite(path, results));
  return store;
}

/** Alternates between the stores, so that noise hits both alike, and prints the medians. */
async function compare(name: string, stores: Store[], operation: (store: Store) => unknown) {
  const times = stores.map((): number[] => []);
  for (let round = 0; round < 101; round++) {
    for (const [index, store] of stores.entries()) {
      const start = performance.now();
      await operation(store);
      times[index]?.push(performance.now() - start);
    }
  }
  const [small = 0, large = 0] = times.map((each) => each.sort((a, b) => a - b)[50]);
  console.log(
    name.padEnd(40),
    ...[small, large, large / small].map((n) => n.toFixed(2).padStart(8)),
  );
}

async function scan(store: Store, query: Partial<ResultQuery>) {
  const page = await store.results({ order: "newest", limit: 1000, brief: true, ...query });
  if (page.cursor) await scan(store, { ...query, cursor: page.cursor });
}

/** Queues jobs that are held for a day, and then as many that are due. */
async function backlog(jobs: number, tenants: number) {
  const store = await open(0);
  for (const held of [true, false]) {
    for (let first = 0; first < jobs; first += 500) {
      const tenantOf = (index: number) => `${held}-${(first + index) % tenants}`;
      await store.admit(
        Array.from({ length: 500 }, (_, at) => admission(randomUUID(), "", tenantOf(at))),
      );
      const claimed = held ? await claim(store, 500) : [];
      await Promise.all(
        claimed.map((job) => store.release(job, { delayMs: 864e5, held, progress: {} })),
      );
    }
  }
  return store;
}

try {
  console.log("Milliseconds".padEnd(40), "   small", "   large", "   ratio");
  const stores = [await open(100_000), await open(1_000_000)];
  const hour = { from: NOW - 3_600_000, to: NOW };
  const filters: Record<string, Partial<ResultQuery>> = {
    all: {},
    tenant: { tenantId: "tenant-1" },
    agent: { agentName: "agent-1" },
    judge: { judge: "judge-1" },
    "tenant, agent and judge": { tenantId: "tenant-1", agentName: "agent-1", judge: "judge-1" },
    failed: { status: "failed" },
    "unknown agent": { agentName: "unknown" },
    "unknown judge": { judge: "unknown" },
  };
  for (const [name, filter] of Object.entries(filters)) {
    await compare(`an hour's scan: ${name}`, stores, (store) =>
      scan(store, { ...filter, ...hour }),
    );
    const pages = {
      newest: {},
      worst: { order: "worst" },
      "an hour's worst": { order: "worst", ...hour },
    } as const;
    for (const [kind, page] of Object.entries(pages)) {
      const query = { order: "newest", limit: 100, ...filter, ...page } as const;
      await compare(`${kind}: ${name}`, stores, (store) => store.results(query));
    }
  }
  const caps = [{ key: "all", limit: 1000 }];
  const judgeOne = async (store: Store) => {
    for (const job of await claim(store, 1)) await settle(store, job);
  };
  await compare("admit", stores, (store) => store.admit([{ ...admission(randomUUID()), caps }]));
  await compare("claim and settle", stores, judgeOne);
  await compare(
    "the same, 1,000 and 50,000 pending",
    [await backlog(500, 5), await backlog(25_000, 2500)],
    judgeOne,
  );
} finally {
  const pool = new pg.Pool({ connectionString: url });
  for (const [schema, store] of opened) {
    await store.close();
    if (url) await pool.query(`DROP SCHEMA ${schema}, ${schema}_queue CASCADE`);
  }
  await pool.end();
  rmSync(directory, { recursive: true });
}
