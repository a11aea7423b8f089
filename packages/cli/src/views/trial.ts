import type { Aligned, Trial } from "@spotcheck/core";
import { count, counted, dollars, interval, score, signed } from "../output/format.js";
import { safeLine } from "../output/safe-text.js";
import { table } from "../output/table.js";
import { errorColumns } from "./calibration.js";
import { figure, tenantColumn } from "./columns.js";
import { quoted } from "./judged-run.js";

const DIFFERENCES_SHOWN = 30;
const VERDICTS = {
  better: "It agrees better with the labels, beyond chance.",
  worse: "It agrees worse with the labels, beyond chance.",
  inconclusive: "That is within chance.",
};

function differenceTable(
  { differences }: Trial,
  [before, after]: readonly [string, string],
): string {
  const shown = differences.slice(0, DIFFERENCES_SHOWN);
  const more = differences.length - shown.length;
  return (
    table(shown, [
      tenantColumn(shown),
      { title: "Run", cell: (row) => row.runId },
      { title: "Label", cell: (row) => row.label },
      figure(before, (row) => score(row.stored)),
      figure(after, (row) => score(row.edited)),
      { title: "Reason", cell: (row) => row.reason, clip: true },
    ]) + (more > 0 ? `\n--json has ${count(more)} more.` : "")
  );
}

function gainText({ stored, gain }: Trial): string {
  if (!stored) return "No labelled run has a stored score of this judge to compare with.";
  const moved = `It mends ${counted(gain.fixed, "verdict")} and spoils ${count(gain.broken)}.`;
  if (gain.difference === null) return `${moved} A gain needs labels of both passes and fails.`;
  return `${moved} Balanced accuracy changes by ${signed(gain.difference)} points (${interval(gain.interval)}). ${VERDICTS[gain.verdict]}`;
}

function figuresOf(trial: Trial, names: readonly [string, string]): string[] {
  const sides = [trial.stored, trial.edited].flatMap((side, at) =>
    side ? { ...side, name: names[at] } : [],
  );
  return [
    table(sides, [
      { title: "Judge", cell: (row) => row.name },
      { title: "Version", cell: (row) => row.version },
      ...errorColumns(),
      figure("Unscored", (row) => count(row.unscored)),
    ]),
    trial.differences.length > 0 ? differenceTable(trial, names) : "",
    gainText(trial),
  ];
}

function withCost(blocks: readonly (string | undefined)[], costUsd: number | null): string {
  return [...blocks, costUsd !== 0 && `Cost: ${dollars(costUsd)}.`].filter(Boolean).join("\n\n");
}

export function trialView(trial: Trial): string {
  return withCost(figuresOf(trial, ["Stored", "Edited"]), trial.costUsd);
}

export function alignedView({ message, additions = {}, trial, costUsd }: Aligned): string {
  const { guidance, examples = [] } = additions;
  return withCost(
    [
      guidance && quoted("Guidance", guidance),
      ...examples.map(({ run, justification, label }) =>
        quoted(`Example of ${label}`, `${run}\n${justification}`),
      ),
      ...(trial ? figuresOf(trial, ["Without", "With"]) : []),
      safeLine(message),
    ],
    costUsd,
  );
}
