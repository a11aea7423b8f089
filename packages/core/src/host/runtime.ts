import type { Clock } from "../contracts/clock.js";
import type { SpotcheckError } from "../contracts/errors.js";
import type { Judge } from "../contracts/judge/judge.js";
import type { OnlineEvaluationOptions } from "../contracts/options/options.js";
import type { Store } from "../contracts/store/store.js";
import type { Outage } from "./outage.js";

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
