// Microseconds that a scorer adds to a peer's request when it does not sample it.
import { setImmediate } from "node:timers/promises";
import { answer, settings } from "../harness/probe.ts";
import { median } from "../harness/repeat.ts";
import { type Live, loadLive, type Setup } from "../subjects/subject.ts";
import { type Transcript, transcripts } from "../workload/transcripts.ts";

const WARM_UP = 200;
const PAIRS = 600;

const { subject, ...setup } = settings<Setup & { subject: string }>();
const bare = await loadLive(subject, setup);
const scored = await loadLive(subject, { ...setup, sampleRate: Number.MIN_VALUE });

async function microseconds({ serve }: Live, run: Transcript): Promise<number> {
  const start = performance.now();
  await serve(run);
  // The peers put some of the work off until the next turn of the event loop.
  await setImmediate();
  return (performance.now() - start) * 1000;
}

// The difference is small beside the request, so it is taken pair by pair, in alternating order.
const differences: number[] = [];
for (const run of transcripts(WARM_UP + PAIRS)) {
  const bareFirst = differences.length % 2 === 0;
  const first = await microseconds(bareFirst ? bare : scored, run);
  const second = await microseconds(bareFirst ? scored : bare, run);
  differences.push(bareFirst ? second - first : first - second);
}
answer(median(differences.slice(WARM_UP)));
