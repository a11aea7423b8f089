import { SECOND_MS } from "../contracts/clock.js";

const BASE_DELAY_MS = 500;
const MAX_DELAY_MS = 30 * SECOND_MS;

/** The wait after a failed attempt: what the provider asked for, plus full jitter. */
export function retryDelayMs(attempt: number, retryAfterMs = 0, random = Math.random): number {
  const ceiling = Math.min(MAX_DELAY_MS, BASE_DELAY_MS * 2 ** (attempt - 1));
  return Math.ceil(retryAfterMs + random() * ceiling);
}

/** The wait after the store has failed this many times in a row. */
export function storeRetryDelayMs(failures: number): number {
  return Math.min(5 * SECOND_MS, 100 * 2 ** (failures - 1));
}
