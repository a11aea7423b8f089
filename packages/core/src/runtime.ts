import type { Clock } from "./clock.js";
import type { SpotcheckError } from "./errors.js";
import type { Outage } from "./host/outage.js";
import type { Judge } from "./judge/judge.js";
import type { OnlineEvaluationOptions } from "./options/options.js";
import type { Store } from "./store/store.js";

/** What the stages of one instance share. */
export interface Runtime {
  readonly store: Store;
  readonly clock: Clock;
  readonly judges: readonly Judge[];
  /** Replaced by `configure`, so read it anew for each decision. */
  options: OnlineEvaluationOptions;
  /** True once `close` has been called. No model call starts after that. */
  closing: boolean;
  readonly outage: Outage;
  /** Passes an error to `onError`. Never throws. */
  report(error: SpotcheckError): void;
  /** Runs work outside the caller's async context, so that it joins no request's scope or trace. */
  detached(work: () => void): void;
  /** Reports the failure of work on the store, instead of rejecting. */
  background(work: Promise<unknown>): Promise<void>;
}
