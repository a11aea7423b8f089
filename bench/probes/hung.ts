// The live heap, and the calls that were open at once, after many runs that no judge answers.
import assert from "node:assert/strict";
import { setImmediate, setTimeout } from "node:timers/promises";
import { answer, settings } from "../harness/probe.ts";
import { loadLive, type Setup } from "../subjects/subject.ts";
import { transcript } from "../workload/transcripts.ts";
import type { Calls } from "./mock.ts";

export interface Held {
  heapMb: number;
  /** Over the heap with the subject loaded and idle. */
  grownMb: number;
  calls: number;
}

function heapMb(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

const { subject, count, ...setup } = settings<Setup & { subject: string; count: number }>();
const live = await loadLive(subject, {
  ...setup,
  sampleRate: 1,
  onScore: () => assert.fail(`${subject} gave up on a run.`),
});

const idleMb = heapMb();
for (let index = 0; index < count; index++) {
  await live.serve(transcript(index));
  await setImmediate();
}
await setTimeout(2000);
const heldMb = heapMb();
assert.equal((await live.pending?.()) ?? count, count);

const { mostOpen } = (await (await fetch(setup.baseURL)).json()) as Calls;
answer({ heapMb: heldMb, grownMb: heldMb - idleMb, calls: mostOpen } satisfies Held);
