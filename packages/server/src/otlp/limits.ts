import { HttpError } from "../http-error.js";

const MAX_VALUES = 2_000_000;

/** Throws once a body has more fields than any batch of real spans that fits the size limit. */
export function checkValueCount(count: number): void {
  if (count <= MAX_VALUES) return;
  throw new HttpError("too-large", "The body has over two million values. Send smaller batches.");
}

/** A 503 and not a 429, which Python's exporter does not retry. */
export function busy(): HttpError {
  return new HttpError("busy", "The server holds as many spans as it may. Try again shortly.", {
    "Retry-After": "2",
  });
}
