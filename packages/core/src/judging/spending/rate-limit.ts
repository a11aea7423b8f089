import { MINUTE_MS } from "../../contracts/clock.js";
import type { Store } from "../../contracts/store/store.js";
import { stateKey, updateState } from "../../stores/update-state.js";

/**
 * Books the next of a model's evenly spaced turns, which all processes share, unless that is more
 * than `maxWaitMs` away. Says how long it is until that turn.
 */
export async function bookTurn(
  store: Store,
  model: string,
  requestsPerMinute: number,
  maxWaitMs: number,
): Promise<{ booked: boolean; waitMs: number }> {
  const key = stateKey("rate", model);
  const now = await store.now();
  return updateState<{ v: 1; nextAt: number }, { booked: boolean; waitMs: number }>(
    store,
    [key],
    (state) => {
      const turnAt = Math.max(now, state.get(key)?.nextAt ?? now);
      const waitMs = Math.ceil(turnAt - now);
      if (waitMs > maxWaitMs) return { answer: { booked: false, waitMs } };
      return {
        answer: { booked: true, waitMs },
        writes: [{ key, value: { v: 1, nextAt: turnAt + MINUTE_MS / requestsPerMinute } }],
      };
    },
  );
}
