// With `turns`: milliseconds to store and judge one conversation, whose runs each repeat the history
// or hold only their own turn. With `open`: the heap once so many conversations wait to be judged.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { createSpotcheck, defineJudge } from "../../packages/core/dist/index.js";
import { watchBlocks } from "../harness/blocks.ts";
import { answer, settings } from "../harness/probe.ts";
import { sideBySide } from "../harness/repeat.ts";
import { type Database, openStore } from "../subjects/database.ts";

export interface Long {
  ms: number;
  kilobytes: number;
}

export interface Open {
  heapMb: number;
  /** The longest block by `status`, which counts the waiting jobs. */
  blockMs: number;
}

const { database, turns, repeats, open } = settings<{
  database: Database;
  turns?: number;
  repeats?: boolean;
  open?: number[];
}>();
const spotcheck = createSpotcheck({
  store: await openStore(database),
  judges: [defineJudge({ name: "whole", scope: "conversation", evaluate: () => ({ score: 100 }) })],
  options: { enabled: true, sampleRate: 1, maxScoresPerHour: 1e6, conversationIdle: "1h" },
  onAlert() {},
});

const exchange = (turn: number) => [
  { role: "user", content: `Where is parcel ${turn}?` },
  { role: "assistant", content: `Parcel ${turn} left the warehouse today.` },
];

async function submit(conversationId: string, turn: number, first: number): Promise<number> {
  const messages = Array.from({ length: turn - first + 1 }, (_, at) => exchange(first + at)).flat();
  const response = messages.pop()?.content;
  const run = { id: `${conversationId}-${turn}`, agentName: "support", conversationId };
  assert.equal((await spotcheck.submit({ ...run, messages, response })).status, "admitted");
  return JSON.stringify({ ...run, messages, response }).length;
}

async function long(conversationId: string, count: number): Promise<Long> {
  const start = performance.now();
  let bytes = 0;
  for (let turn = 0; turn < count; turn++) {
    bytes += await submit(conversationId, turn, repeats ? 0 : turn);
  }
  await spotcheck.endConversation({ conversationId });
  await spotcheck.drain();
  const ms = performance.now() - start;
  assert.equal((await spotcheck.results({ conversationId })).items[0]?.turns, count);
  return { ms, kilobytes: bytes / 1000 };
}

if (turns) {
  await long("warm-up", 100);
  answer(await long("measured", turns));
} else {
  const figures: Open[] = [];
  let opened = 0;
  for (const count of open ?? []) {
    await sideBySide(count - opened, 200, (index) => submit(`c${opened + index}`, 0, 0));
    opened = count;
    const { blockMs } = await watchBlocks(async () =>
      assert.equal((await spotcheck.status()).pending, count),
    );
    // A worker holds the runs of the last ten seconds, whatever they are.
    await sleep(15_000);
    globalThis.gc?.();
    figures.push({ heapMb: process.memoryUsage().heapUsed / 1e6, blockMs });
  }
  answer(figures);
}
