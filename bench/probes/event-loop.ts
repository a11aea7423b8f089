// The event loop's delay in a host that parses 200 requests a second, and may observe them.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { answer, settings } from "../harness/probe.ts";
import { loadLive, type Setup } from "../subjects/subject.ts";
import { transcripts } from "../workload/transcripts.ts";

export interface Delay {
  p99Ms: number;
  maxMs: number;
}

const PER_SECOND = 200;
const WARM_UP = 2 * PER_SECOND;
const REQUESTS = 12 * PER_SECOND;

const { subject, ...setup } = settings<Setup & { subject: string }>();
const bodies = transcripts(REQUESTS).map((run) => Buffer.from(JSON.stringify(run)));
let scored = 0;
const onScore = (passed: boolean): void => {
  scored += Number(passed);
};
const live =
  subject === "spotcheck" ? await loadLive(subject, { ...setup, sampleRate: 1, onScore }) : null;

const delay = monitorEventLoopDelay({ resolution: 1 });
const start = performance.now();
for (const [index, body] of bodies.entries()) {
  // Requests keep their own times, so a host that falls behind gets them in a burst.
  const earlyMs = start + (index * 1000) / PER_SECOND - performance.now();
  if (earlyMs > 0) await setTimeout(earlyMs);
  if (index === WARM_UP) delay.enable();
  const run = JSON.parse(body.toString());
  void live?.serve(run);
}
delay.disable();
assert(!live || scored > REQUESTS - PER_SECOND, "Judging fell more than a second behind.");
answer({ p99Ms: delay.percentile(99) / 1e6, maxMs: delay.max / 1e6 } satisfies Delay);
