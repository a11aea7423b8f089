import { type Clock, MINUTE_MS } from "../clock.js";
import type { SpotcheckConfig } from "../config.js";
import type { SpotcheckError } from "../errors.js";

/** Calls a user's callback. Its throw or rejection goes to `onThrow`, and never to the host. */
export function callSafely(callback: () => unknown, onThrow: (error: unknown) => void): void {
  try {
    const returned = callback();
    if (returned instanceof Promise) returned.catch(onThrow);
  } catch (error) {
    onThrow(error);
  }
}

/** Where background errors go: to `onError`, or sparingly to stderr. */
export function createReporter(
  onError: SpotcheckConfig["onError"],
  clock: Clock,
): (error: SpotcheckError) => void {
  const printedAt = new Map<string, number>();
  const print = ({ code, message }: SpotcheckError): void => {
    if (clock.now() - (printedAt.get(code) ?? Number.NEGATIVE_INFINITY) < MINUTE_MS) return;
    printedAt.set(code, clock.now());
    console.warn(`[spotcheck] ${code}: ${message.replace(/\p{Cc}/gu, " ")}`);
  };
  if (!onError) return print;

  let reporting = false;
  return (error) => {
    // An `onError` that causes another error, as by observing a bad run, must not loop.
    if (reporting) return;
    reporting = true;
    callSafely(
      () => onError(error),
      () => print(error),
    );
    reporting = false;
  };
}
