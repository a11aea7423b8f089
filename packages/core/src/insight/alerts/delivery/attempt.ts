import type { Alert, Notifier } from "../../../contracts/alert.js";
import { type Clock, SECOND_MS } from "../../../contracts/clock.js";

export const DELIVERY_TIMEOUT_MS = 10 * SECOND_MS;

export type Attempt =
  | { readonly outcome: "delivered" }
  | { readonly outcome: "aborted" }
  | { readonly outcome: "failed" | "timed-out"; readonly error: unknown };

/** Calls a notifier once. It ends on time even if the notifier ignores its signal. */
export function attemptDelivery(
  notifier: Notifier,
  alert: Alert,
  clock: Clock,
  signal: AbortSignal,
): Promise<Attempt> {
  if (signal.aborted) return Promise.resolve({ outcome: "aborted" });
  return new Promise((resolve) => {
    const controller = new AbortController();
    const finish = (attempt: Attempt): void => {
      cancelTimer();
      signal.removeEventListener("abort", onAbort);
      resolve(attempt);
    };
    const onAbort = (): void => {
      finish({ outcome: "aborted" });
      controller.abort(signal.reason);
    };
    const cancelTimer = clock.setTimer(() => {
      const error = new Error(`no answer in ${DELIVERY_TIMEOUT_MS / SECOND_MS} seconds`);
      finish({ outcome: "timed-out", error });
      controller.abort(error);
    }, DELIVERY_TIMEOUT_MS);
    signal.addEventListener("abort", onAbort);

    Promise.resolve()
      .then(() => notifier.notify(alert, { signal: controller.signal }))
      .then(
        () => finish({ outcome: "delivered" }),
        (error: unknown) => finish({ outcome: "failed", error }),
      );
  });
}
