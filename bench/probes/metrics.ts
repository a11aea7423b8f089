// One scrape of /metrics.
import assert from "node:assert/strict";
import { createSpotcheck } from "../../packages/core/dist/index.js";
import { createApp } from "../../packages/server/dist/index.js";
import { type Blocks, watchBlocks } from "../harness/blocks.ts";
import { answer, settings } from "../harness/probe.ts";
import { type Database, openStore } from "../subjects/database.ts";

export interface Scrape extends Blocks {
  bytes: number;
  series: number;
}

const store = await openStore(settings<Database>());
await store.queue();
const app = createApp({ spotcheck: createSpotcheck({ store }) });
await app.request("http://localhost/api/results?limit=1");

let text = "";
const blocks = await watchBlocks(async () => {
  const response = await app.request("http://localhost/metrics");
  text = await response.text();
  assert.equal(response.status, 200, text);
});
assert.match(text, /^spotcheck_score_mean/m);
const series = text.match(/^spotcheck_/gm)?.length ?? 0;
answer({ ...blocks, bytes: Buffer.byteLength(text), series } satisfies Scrape);
