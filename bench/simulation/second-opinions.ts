// Checks that complaints move no figure, and that a strong judge corrects a cheap one.
// Build first. Usage: node bench/simulation/second-opinions.ts [--quick]. Exits 1 if a target is missed.
import { parseArgs } from "node:util";
import {
  createSpotcheck,
  type Interval,
  type Judge,
  type SpotcheckConfig,
} from "../../packages/core/dist/index.js";
import { manualClock } from "../../packages/core/dist/testing/index.js";
import { passOrFail, seeded } from "./random.ts";
import { printTable, target } from "./report.ts";

const { values } = parseArgs({ options: { quick: { type: "boolean" } } });
const TRIALS = values.quick ? 30 : 500;
/** The short run has too few trials to tell 93% from 97%, so it allows two standard errors. */
const LEAST_COVERED = 0.93 * TRIALS - (values.quick ? 2 * Math.sqrt(0.93 * 0.07 * TRIALS) : 0);

const reading = (name: string, sampleRate?: number): Judge => ({
  name,
  sampleRate,
  evaluate: (_, { run }) => ({ score: Number(run.metadata?.[name]) }),
});

function instance(config: SpotcheckConfig): ReturnType<typeof createSpotcheck> {
  const options = { enabled: true, ...config.options };
  return createSpotcheck({ ...config, options, worker: "manual", clock: manualClock() });
}

const covers = (interval: Interval | null | undefined, truth: number): boolean =>
  !!interval && interval.low <= truth && truth <= interval.high;
const percent = (count: number, of = TRIALS): string => `${((100 * count) / of).toFixed(1)}%`;

/** An hour of 500 runs, of which 70% pass and a tenth are sampled. Half of the bad ones may complain. */
async function complaints(isHeard: boolean): Promise<number[]> {
  const totals = { mean: 0, covered: 0, alerted: 0, made: 0, judged: 0 };
  for (let trial = 0; trial < TRIALS; trial++) {
    const random = seeded(`complaints ${trial}`);
    const spotcheck = instance({
      judges: [reading("quality")],
      options: { sampleRate: 0.1, maxScoresPerHour: 400 },
    });
    const complained = [];
    for (let index = 0; index < 500; index++) {
      const metadata = { quality: passOrFail(random, 70) };
      const run = {
        id: `${trial} ${index}`,
        agentName: "agent",
        messages: "Hello",
        response: "Hi",
        metadata,
      };
      spotcheck.observe(run);
      if (random() < 0.5 && metadata.quality === 0 && isHeard) complained.push(run);
    }
    for (const run of complained) await spotcheck.feedback({ positive: false, run });
    await spotcheck.drain();
    const [row] = await spotcheck.summary();
    totals.mean += (row?.mean ?? 0) / TRIALS;
    totals.covered += Number(covers(row?.interval, 70));
    totals.alerted += Number((await spotcheck.alerts()).length > 0);
    totals.made += complained.length;
    totals.judged += (await spotcheck.count({ feedback: "negative" })).count;
    await spotcheck.close();
  }
  return Object.values(totals);
}

const [without, heard] = [await complaints(false), await complaints(true)];
const cellsOf = ([mean = 0, covered = 0, alerted = 0]: number[]): string[] => [
  mean.toFixed(2),
  percent(covered),
  percent(alerted),
];
const isUnmoved = cellsOf(without).join() === cellsOf(heard).join();
const [, , , made = 0, judged = 0] = heard;
printTable(
  ["A true mean of 70", "Mean", "Coverage", "False alerts", "Complaints judged", "Target"],
  [
    ["No feedback", ...cellsOf(without), "", ""],
    [
      "Half of the bad runs complain",
      ...cellsOf(heard),
      `${judged} of ${made}`,
      target("The same, and all", isUnmoved && judged === made),
    ],
  ],
);

/** 600 runs, on a tenth of which the strong judge runs. `cheap` is its pass rate on good and bad ones. */
async function corrected(truth: number, cheap: readonly [number, number]): Promise<string[]> {
  let [raw, fixed] = [0, 0];
  for (let trial = 0; trial < TRIALS; trial++) {
    const random = seeded(`corrected ${truth} ${cheap} ${trial}`);
    const options = { sampleRate: 1, maxScoresPerHour: Infinity, regressionAlerts: false };
    const spotcheck = instance({ judges: [reading("cheap"), reading("strong", 0.1)], options });
    for (let index = 0; index < 600; index++) {
      const strong = passOrFail(random, truth);
      const metadata = { strong, cheap: passOrFail(random, cheap[strong ? 0 : 1]) };
      spotcheck.observe({
        id: `${trial} ${index}`,
        agentName: "agent",
        messages: "Hello",
        response: "Hi",
        metadata,
      });
    }
    await spotcheck.drain();
    const [row] = await spotcheck.calibrate({ against: "strong" });
    raw += Number(covers(row?.raw.interval, truth));
    fixed += Number(covers(row?.corrected?.interval, truth));
    await spotcheck.close();
  }
  return [
    `${truth}%`,
    `${cheap[0]}% and ${cheap[1]}%`,
    percent(raw),
    percent(fixed),
    target("At least 93%", fixed >= LEAST_COVERED),
  ];
}

printTable(
  [
    "The strong judge passes",
    "The cheap one, of those and the others",
    "Raw interval covers",
    "Corrected",
    "Target",
  ],
  [await corrected(70, [97, 43]), await corrected(90, [85, 10]), await corrected(50, [60, 40])],
);
