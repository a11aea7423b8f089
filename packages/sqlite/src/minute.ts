/** Whole minutes since the Unix epoch. */
export function minuteOf(timeMs: number): number {
  return Math.floor(timeMs / 60_000);
}
