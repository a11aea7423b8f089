import type { Spotcheck } from "@spotcheck/core";
import { EXIT } from "../exit-code.js";
import { note } from "../output/print.js";
import { stopRequested } from "../stop-signal.js";

/** Awaits `work`. On Ctrl-C it lets calls in flight finish, hands back the rest, and returns false. */
export async function unlessInterrupted(
  spotcheck: Spotcheck,
  work: Promise<unknown>,
  onStop?: () => void,
): Promise<boolean> {
  const stopping = stopRequested(work).then(() => false);
  if (await Promise.race([work.then(() => true), stopping])) return true;
  onStop?.();
  note("Stopping once the calls in flight have finished. Press Ctrl-C again to stop at once.");
  await spotcheck.close();
  process.exitCode = EXIT.interrupted;
  return false;
}
