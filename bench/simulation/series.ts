import { median, passOrFail, repeat, seeded } from "./random.ts";
import { type Detector, SCORES_PER_HOUR } from "./rules.ts";

/** Each series starts from nothing, so that young baselines are tried too. */
const DAYS_PER_SERIES = 10;
const WARM_UP_SCORES = 1100;
const GIVE_UP_SCORES = 2400;

/** The percentage of days on which a steady agent sets off an alert. */
export function falseAlertDays(create: () => Detector, percent: number, days: number): number {
  const random = seeded(`steady ${percent}`);
  const alerted = repeat(days / DAYS_PER_SERIES, () => {
    const detector = create();
    return repeat(DAYS_PER_SERIES, () =>
      repeat(24 * SCORES_PER_HOUR, () => detector(passOrFail(random, percent))).includes(true),
    );
  }).flat();
  return (100 * alerted.filter(Boolean).length) / alerted.length;
}

/** The median number of scores from a fall to its alert. Infinite if that takes over a day. */
export function medianDelay(
  create: () => Detector,
  before: number,
  after: number,
  trials: number,
): number {
  const delays = repeat(trials, (trial) => {
    const random = seeded(`fall ${before} ${after} ${trial}`);
    const detector = create();
    for (let count = 0; count < WARM_UP_SCORES; count++) detector(passOrFail(random, before));
    for (let count = 1; count <= GIVE_UP_SCORES; count++) {
      if (detector(passOrFail(random, after))) return count;
    }
    return Infinity;
  });
  return median(delays);
}
