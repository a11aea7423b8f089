// Microseconds on the caller's stack for one call of `observe`, or of the floor that it is held to.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { isSampled } from "../../packages/core/dist/index.js";
import { answer, settings } from "../harness/probe.ts";
import { median } from "../harness/repeat.ts";
import { instance } from "../subjects/spotcheck.ts";
import type { Setup } from "../subjects/subject.ts";
import { runId, type Transcript, transcript, transcripts } from "../workload/transcripts.ts";

const RATE = 0.05;
const BATCHES = 60;

const { subject, ...setup } = settings<Setup & { subject: keyof typeof SUBJECTS }>();
const isSampling = subject === "sampled" || subject === "JSON.stringify";
const spotcheck = await instance({ ...setup, sampleRate: RATE });

const SUBJECTS = {
  "SHA-256": (run: Transcript) => hash("sha256", run.id),
  "JSON.stringify": (run: Transcript) => JSON.stringify(run),
  "not sampled": (run: Transcript) => spotcheck.observe(run),
  sampled: (run: Transcript) => spotcheck.observe(run),
};

let index = 0;
function nextId(): string {
  for (;;) {
    const id = JSON.parse(`"${runId(index++)}"`);
    if (isSampled(id, RATE) === isSampling) return id;
  }
}

const body = transcript(0);
const times: number[] = [];
for (let batch = 0; batch < BATCHES; batch++) {
  const bodies = isSampling ? transcripts(32, 32 * batch) : Array(5000).fill(body);
  const runs = bodies.map(({ tenantId, agentName, messages, response }) => {
    return { id: nextId(), tenantId, agentName, messages, response };
  });
  const call = SUBJECTS[subject];
  const start = performance.now();
  for (const run of runs) call(run);
  times.push(((performance.now() - start) * 1000) / runs.length);
  assert.equal((await spotcheck.flush()).stored, subject === "sampled" ? runs.length : 0);
  await spotcheck.drain();
}
answer(median(times.slice(BATCHES / 2)));
