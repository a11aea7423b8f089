// Milliseconds for reads of 30 days on a small and on a large store: the first, and later ones.
import assert from "node:assert/strict";
import { createSpotcheck, type Spotcheck } from "../../packages/core/dist/index.js";
import { createApp } from "../../packages/server/dist/index.js";
import { answer, settings } from "../harness/probe.ts";
import { type Pair, type Timings, timePair } from "../harness/repeat.ts";
import { type Database, openStore } from "../subjects/database.ts";

const ROUNDS = 11;

async function get(spotcheck: Spotcheck, path: string): Promise<void> {
  const response = await createApp({ spotcheck }).request(`http://localhost/api/${path}`);
  assert.equal(response.status, 200, await response.text());
}

const READS: Record<string, (spotcheck: Spotcheck) => Promise<unknown>> = {
  overview: (each) => get(each, "overview?window=30d"),
  "overview of a tenant": (each) => get(each, "overview?window=30d&tenantId=tenant-1"),
  "summary by release": (each) => each.summary({ window: "30d", groupBy: ["metadata.release"] }),
  "worst first": (each) => each.results({ window: "30d", order: "worst" }),
};

const { small, large } = settings<Pair<Database>>();
const readers = {
  small: createSpotcheck({ store: await openStore(small) }),
  large: createSpotcheck({ store: await openStore(large) }),
};
// As a worker does every hour. It merges old counts.
for (const reader of Object.values(readers)) await reader.prune();

const [first, later]: [Timings, Timings] = [{}, {}];
for (const [name, read] of Object.entries(READS)) {
  first[name] = await timePair(1, readers, read);
  later[name] = await timePair(ROUNDS, readers, read);
}
answer({ first, later });
