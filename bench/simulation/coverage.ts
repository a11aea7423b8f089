import { agreement } from "../../packages/core/dist/index.js";
import { difference } from "../../packages/core/dist/insight/statistics/difference.js";
import { predictionPowered } from "../../packages/core/dist/insight/statistics/prediction-powered.js";
import {
  type Estimate,
  type Observation,
  ScoreTally,
} from "../../packages/core/dist/insight/statistics/score-tally.js";
import { passOrFail, type Random, repeat, seeded } from "./random.ts";

type Interval = Estimate["interval"];

/** A way to get an interval, and the value that it should hold. */
interface Setting {
  readonly truth: number;
  draw(random: Random): Interval | null | undefined;
}

const RUN = { tenantId: "default", inclusionProbability: 1 };
const SIZES = [30, 100];
const PASS_RATES = [50, 70, 90, 97, 99.4];
/** How often a judge passes a good run, and a bad one. */
const JUDGES = [
  [99, 2],
  [97, 43],
  [66, 18],
  [50, 50],
] as const;

function estimateOf(runs: readonly Observation[]): Estimate {
  const tally = new ScoreTally();
  for (const run of runs) tally.add(run);
  return tally.estimate() as Estimate;
}

function meanOf(truth: number, runs: (random: Random) => Observation[]): Setting {
  return { truth, draw: (random) => estimateOf(runs(random)).interval };
}

function independent(n: number, truth: number, score: (random: Random) => number): Setting {
  return meanOf(truth, (random) => repeat(n, () => ({ ...RUN, score: score(random) })));
}

/** Four in five runs come in busy hours, pass less often, and are a tenth as likely to be judged. */
function paced(n: number): Setting {
  return meanOf(0.8 * 60 + 0.2 * 95, (random) =>
    repeat(n, () =>
      random() < 0.08 / 0.28
        ? { ...RUN, inclusionProbability: 0.1, score: passOrFail(random, 60) }
        : { ...RUN, score: passOrFail(random, 95) },
    ),
  );
}

/** Conversations of 1 to 9 runs, each of which goes well or badly as a whole. */
function conversational(n: number): Setting {
  return meanOf(0.75 * 98 + 0.25 * 10, (random) =>
    repeat(n / 5, (index) => {
      const rate = random() < 0.75 ? 98 : 10;
      const run = { ...RUN, conversationId: String(index) };
      return repeat(1 + Math.floor(random() * 9), () => ({
        ...run,
        score: passOrFail(random, rate),
      }));
    }).flat(),
  );
}

function labelledRuns(
  random: Random,
  n: number,
  rate: number,
  [good, bad]: readonly [number, number],
) {
  return repeat(n, () => {
    const label = passOrFail(random, rate);
    return { ...RUN, runId: "run", label, score: passOrFail(random, label ? good : bad) };
  });
}

function corrected(n: number, rate: number, judge: readonly [number, number]): Setting {
  return {
    truth: rate,
    draw(random) {
      const runs = labelledRuns(random, 500, rate, judge);
      return predictionPowered(estimateOf(runs), runs.slice(0, n))?.interval;
    },
  };
}

function kappa(n: number, rate: number, judge: readonly [number, number]): Setting {
  const [pass, good, bad] = [rate / 100, judge[0] / 100, judge[1] / 100];
  const judged = pass * good + (1 - pass) * bad;
  const chance = pass * judged + (1 - pass) * (1 - judged);
  return {
    truth: (pass * good + (1 - pass) * (1 - bad) - chance) / (1 - chance),
    draw: (random) =>
      agreement(labelledRuns(random, n, rate, judge), { passScore: 60 }).kappaInterval,
  };
}

function compared(n: number, rate: number): Setting {
  const side = (random: Random, percent: number): Estimate =>
    estimateOf(repeat(n, () => ({ ...RUN, score: passOrFail(random, percent) })));
  return {
    truth: rate - 90,
    draw: (random) => difference(side(random, rate), side(random, 90)).interval,
  };
}

const withJudges = (setting: typeof corrected): Setting[] =>
  SIZES.flatMap((n) =>
    [50, 70, 90].flatMap((rate) => JUDGES.map((judge) => setting(n, rate, judge))),
  );

const KINDS = {
  plain: SIZES.flatMap((n) => [
    ...PASS_RATES.map((rate) => independent(n, rate, (random) => passOrFail(random, rate))),
    independent(n, 50, (random) => 100 * random()),
    independent(n, 90, (random) => 100 * (1 - random() ** 9)),
    independent(n, 0.92 * 80, (random) => (random() < 0.92 ? 75 + 10 * random() : 0)),
    paced(n),
    conversational(n),
  ]),
  corrected: withJudges(corrected),
  difference: SIZES.flatMap((n) => PASS_RATES.map((rate) => compared(n, rate))),
  kappa: withJudges(kappa),
};

/** The percentage of intervals that hold the truth, in the setting where that is lowest. */
export function lowestCoverage(kind: keyof typeof KINDS, trials: number): number {
  const coverages = KINDS[kind].map(({ truth, draw }, index) => {
    const random = seeded(`${kind} ${index}`);
    const intervals = repeat(trials, () => draw(random)).filter((interval) => interval != null);
    const covering = intervals.filter(({ low, high }) => low <= truth && truth <= high);
    return (100 * covering.length) / intervals.length;
  });
  return Math.min(...coverages);
}

/** The mean width of the interval from 50 labels, alone and with a judge's 2,000 scores. */
export function widths(judge: readonly [number, number], trials: number) {
  const random = seeded(`widths ${judge}`);
  const widthOf = ({ interval }: Estimate): number => (interval.high - interval.low) / trials;
  const total = { labelsAlone: 0, corrected: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const runs = labelledRuns(random, 2000, 70, judge);
    const sample = runs.slice(0, 50);
    total.labelsAlone += widthOf(estimateOf(sample.map((run) => ({ ...run, score: run.label }))));
    total.corrected += widthOf(predictionPowered(estimateOf(runs), sample) as Estimate);
  }
  return total;
}
