/** How many of a series' latest scores are remembered one by one. */
export const RECENT_SCORES = 100;

/** The latest stretch of scores that falls furthest short of `reference`, in total. */
export function latestFall(
  recent: readonly number[],
  reference: number,
): { scored: number; mean: number } {
  let worst = { scored: 0, mean: reference, shortfall: -Infinity };
  let sum = 0;
  for (const [index, score] of recent.toReversed().entries()) {
    sum += score;
    const scored = index + 1;
    const shortfall = scored * reference - sum;
    if (shortfall >= worst.shortfall) worst = { scored, mean: sum / scored, shortfall };
  }
  return { scored: worst.scored, mean: worst.mean };
}
