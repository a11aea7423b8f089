import { type Clock, SECOND_MS } from "../contracts/clock.js";
import type { SpotcheckError } from "../contracts/errors.js";

/** Longer than any wait between two tries, so errors further apart are separate outages. */
const MAX_GAP_MS = 15 * SECOND_MS;

/** How long the store has been failing without any run or result getting through. */
export class Outage {
  readonly #clock: Clock;
  #current: { since: number; lastAt: number; error: SpotcheckError } | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  note(error: SpotcheckError): void {
    if (error.code !== "store-unavailable" && error.code !== "store-incompatible") return;
    const now = this.#clock.now();
    this.#current = { since: this.#ongoing()?.since ?? now, lastAt: now, error };
  }

  end(): void {
    this.#current = undefined;
  }

  /** The latest error, if the store has failed for this long or will never work. */
  lasting(forMs: number): SpotcheckError | undefined {
    const { since = 0, lastAt = 0, error } = this.#ongoing() ?? {};
    return error?.code === "store-incompatible" || lastAt - since >= forMs ? error : undefined;
  }

  #ongoing(): { since: number; lastAt: number; error: SpotcheckError } | undefined {
    const current = this.#current;
    return current && this.#clock.now() - current.lastAt <= MAX_GAP_MS ? current : undefined;
  }
}
