import { messageOf, SpotcheckError } from "../contracts/errors.js";

/** What a store threw, as our own error. The original stays out: drivers attach rows to theirs. */
export function storeError(error: unknown): SpotcheckError {
  if (error instanceof SpotcheckError) return error;
  return new SpotcheckError("store-unavailable", `The store failed: ${messageOf(error)}`);
}
