import { hash } from "node:crypto";

/**
 * Where a run id falls in [0, 1): the first six bytes, big-endian, of SHA-256 over the UTF-8 of
 * `"spotcheck:" + runId`, divided by 2^48. This never changes.
 */
export function sampleFraction(runId: string): number {
  // One character for each byte, because Node returns a string faster than it allocates a Buffer.
  const digest = hash("sha256", `spotcheck:${runId}`, "binary");
  let leading = 0;
  for (let index = 0; index < 6; index++) leading = leading * 256 + digest.charCodeAt(index);
  return leading / 2 ** 48;
}

/** Whether a run is in the sample at `rate`. A smaller sample lies inside every larger one. */
export function isSampled(runId: string, rate: number): boolean {
  return sampleFraction(runId) < rate;
}
