import { isLow, isRecovered, type LowScoreRule, type LowScoreState } from "./low-score.js";
import { SMALL_WINDOW } from "./window.js";

/** A window is read when this share of it is new, or this share of its time has passed. */
const REREAD_SHARE = 1 / 8;
/** How far old scores leaving the window may plausibly move its mean between two sweeps. */
const NEAR_POINTS = 10;

/** What set off a check. */
export type Occasion = "scores" | "sweep" | "forced-sweep";

/** Keeps the cost of a busy window to a few rows for each new score. */
export function isWorthReading(
  { read, unread }: LowScoreState,
  firing: boolean,
  rule: LowScoreRule,
  now: number,
  occasion: Occasion,
): boolean {
  // Good scores cannot pull a good window down, however many they are.
  const isClear =
    !firing && Math.min(read.mean ?? 0, unread.sum / unread.scored) > rule.resolveAt + NEAR_POINTS;
  const isStale = unread.scored >= read.scored * (isClear ? 1 : REREAD_SHARE);
  if (occasion === "forced-sweep" || isStale) return true;
  const scored = read.scored + unread.scored;
  const guess = { scored, mean: ((read.mean ?? 0) * read.scored + unread.sum) / scored };
  if ([isLow, isRecovered].some((holds) => holds(guess, rule) !== holds(read, rule))) return true;

  if (read.scored > SMALL_WINDOW) return now - read.at >= rule.windowMs * REREAD_SHARE;
  const isNear =
    guess.mean >= rule.threshold - NEAR_POINTS && guess.mean <= rule.resolveAt + NEAR_POINTS;
  return occasion === "sweep" || isNear;
}
