/**
 * An e-detector for the mean of scores from 0 to 100 (Shin, Ramdas and Rinaldo): a mixture of
 * Shiryaev-Roberts statistics, one for each size of bet against a reference level. While the true
 * mean is on the right side of that level, the strength takes at least L scores on average to reach
 * L, whatever the scores' distribution and however often it is checked.
 */
export type Evidence = readonly number[];

/** The share of its capital that each statistic stakes. Small bets find small falls. */
const BETS = [0.03, 0.06, 0.12, 0.2, 0.35, 0.55, 0.8];

/** Keeps the odds finite when the reference is 100. */
const MIN_HEADROOM = 0.1;

/** Capping only lowers a statistic, so the guarantee holds, and old evidence fades sooner. */
const CAP_OVER_LIMIT = 10 * BETS.length;

export const NO_EVIDENCE: Evidence = BETS.map(() => 0);

/** Adds a score to the evidence that the mean is below `reference`. */
export function weighFall(
  evidence: Evidence,
  score: number,
  reference: number,
  limit: number,
): Evidence {
  // Else perfect scores would slowly add up to an alert under a threshold of 100.
  if (score === reference) return evidence;
  const payoff = (reference - score) / Math.max(100 - reference, MIN_HEADROOM);
  return BETS.map((bet, index) =>
    Math.min(((evidence[index] ?? 0) + 1) * (1 + bet * payoff), limit * CAP_OVER_LIMIT),
  );
}

/** Adds a score to the evidence that the mean is above `reference`. */
export function weighRise(
  evidence: Evidence,
  score: number,
  reference: number,
  limit: number,
): Evidence {
  return weighFall(evidence, 100 - score, 100 - reference, limit);
}

export function strengthOf(evidence: Evidence): number {
  return evidence.reduce((sum, statistic) => sum + statistic, 0) / BETS.length;
}
