// Measures false alerts, delays and the coverage of intervals, and prints Markdown tables.
// Build first. Usage: node bench/simulation/simulate.ts [--quick]. Exits 1 if a target is missed.
import { parseArgs } from "node:util";
import { lowestCoverage, widths } from "./coverage.ts";
import { medianDelays, RULES, type Rule } from "./engine.ts";
import { printTable, target } from "./report.ts";
import { type Detector, lowScoreDetector, oracle, regressionDetector } from "./rules.ts";
import { falseAlertDays, medianDelay } from "./series.ts";

const { values } = parseArgs({ options: { quick: { type: "boolean" } } });
const size = values.quick
  ? { days: 100, falls: 21, engineFalls: 7, floods: 3, intervals: 400 }
  : { days: 2000, falls: 1001, engineFalls: 201, floods: 51, intervals: 10_000 };

const COLUMNS = ["Plain rule", "Evidence rule", "Regression", "Oracle"];

function detector(rule: Rule, before: number, after: number): () => Detector {
  if (rule === "oracle") return () => oracle(before, after);
  if (rule === "regression") return regressionDetector;
  return () => lowScoreDetector(rule === "plain" ? "mean" : "evidence");
}

function shown(value: number | undefined, digits: number, unit = ""): string {
  if (value === undefined) return "";
  return Number.isFinite(value) ? `${value.toFixed(digits)}${unit}` : "over a day";
}

function steadyRow(percent: number): string[] {
  const days = RULES.map((rule) =>
    falseAlertDays(detector(rule, percent, percent - 20), percent, size.days),
  );
  const met = days.slice(1, 3).every((share) => share <= 1);
  const cells = days.map((share) => shown(share, 2, "%"));
  return [`Steady ${percent}%: days with a false alert`, ...cells, target("At most 1%", met)];
}

async function regressionRow(): Promise<string[]> {
  const options = { maxScoresPerHour: 1000 };
  // The threshold rules take many hours over this fall, or miss it.
  const rules = values.quick ? RULES.slice(2) : RULES;
  const fall = { before: 90, after: 70, runsPerHour: 100, steadyHours: 11, options, rules };
  const delays = await medianDelays(fall, size.engineFalls);
  const met = (delays.get("regression")?.scores ?? Infinity) <= 100;
  const cells = RULES.map((rule) => shown(delays.get(rule)?.scores, 0));
  return ["90% falls to 70%: scores to the alert", ...cells, target("Within 100", met)];
}

async function floodRow(paceCap: boolean): Promise<string[]> {
  const fall = { before: 80, after: 20, runsPerHour: 10_000, steadyHours: 5, rules: RULES };
  const delays = await medianDelays({ ...fall, options: { paceCap } }, size.floods);
  const cells = RULES.map((rule) => shown(delays.get(rule)?.minutes, 1));
  if (!paceCap) return ["The same with `paceCap: false`", ...cells, ""];
  const met = (delays.get("regression")?.minutes ?? Infinity) <= 12;
  return ["80% falls to 20% at 100 times the cap: minutes", ...cells, target("Within 12", met)];
}

printTable(
  ["Case", ...COLUMNS, "Target"],
  [
    ...[70, 80, 90].map(steadyRow),
    await regressionRow(),
    await floodRow(true),
    ...(values.quick ? [] : [await floodRow(false)]),
  ],
);

const FALLS = [
  [80, 20],
  [80, 40],
  [80, 50],
  [80, 55],
  [70, 55],
  [90, 80],
] as const;
printTable(
  ["Fall: scores to the alert", ...COLUMNS],
  FALLS.map(([before, after]) => [
    `${before}% to ${after}%`,
    ...RULES.map((rule) =>
      shown(medianDelay(detector(rule, before, after), before, after, size.falls), 0),
    ),
  ]),
);

const INTERVALS = [
  ["plain", "Mean"],
  ["corrected", "Corrected pass rate"],
  ["difference", "Difference of two means"],
  ["kappa", "Kappa"],
] as const;
printTable(
  ["95% interval", "Lowest coverage", "Target"],
  INTERVALS.map(([kind, name]) => {
    const coverage = lowestCoverage(kind, size.intervals);
    const hasTarget = kind === "plain" || kind === "corrected";
    return [name, shown(coverage, 1, "%"), hasTarget ? target("At least 93%", coverage >= 93) : ""];
  }),
);

const JUDGES = [
  [99, 2],
  [90, 10],
  [97, 43],
  [50, 50],
] as const;
printTable(
  ["Judge passes, of good and bad runs", "Width from 50 labels alone", "Corrected"],
  JUDGES.map((judge) => {
    const { labelsAlone, corrected } = widths(judge, size.falls);
    return [`${judge[0]}% and ${judge[1]}%`, shown(labelsAlone, 1), shown(corrected, 1)];
  }),
);
