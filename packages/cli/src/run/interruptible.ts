import type { Spotcheck } from "@spotcheck/core";
import { EXIT } from "../exit-code.js";
import { note } from "../output/print.js";
import { stopRequested } from "../stop-signal.js";

/** Ends at once on `signal`, even while a pipe keeps the next item waiting. */
export async function* until<Item>(
  signal: AbortSignal,
  items: AsyncIterator<Item>,
): AsyncGenerator<Item> {
  let stop = (): void => {};
  signal.addEventListener("abort", () => stop());
  while (!signal.aborted) {
    const next = await new Promise<IteratorResult<Item>>((resolve, reject) => {
      stop = () => resolve({ done: true, value: undefined });
      items.next().then(resolve, reject);
    });
    if (next.done) return;
    yield next.value;
  }
}

/** On Ctrl-C, lets calls in flight finish and hands back the rest. `work` then ends with what it has. */
export async function interruptible<Value>(
  spotcheck: Spotcheck,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<{ value: Value; interrupted: boolean }> {
  const stop = new AbortController();
  const working = work(stop.signal);
  const interrupted = await Promise.race([
    working.then(() => false),
    stopRequested(working).then(() => true),
  ]);
  if (interrupted) {
    note("Stopping once the calls in flight have finished. Press Ctrl-C again to stop at once.");
    process.exitCode = EXIT.interrupted;
    stop.abort();
    await spotcheck.close();
  }
  return { value: await working, interrupted };
}
