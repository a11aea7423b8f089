import type { OnlineEvaluationOptions, SummaryRow } from "@spotcheck/core";
import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import { filterFlags, filterOf } from "../flags/filter-flags.js";
import { hasBudget } from "../flags/judge-flags.js";
import { storeFlags } from "../flags/store-flags.js";
import { counted } from "../output/format.js";
import { note } from "../output/print.js";
import { type AgainFlags, againFlags, judgeAgain } from "../run/judge-again.js";
import { storedJudges, warnOfOtherJudges } from "../run/stored-judges.js";
import { UsageError } from "../usage-error.js";

interface Flags extends AgainFlags {
  readonly all?: boolean;
  readonly outdated?: boolean;
  readonly yes?: boolean;
}

/** Judging again takes no cap slot, so more than a cap's worth needs a budget or a second look. */
function refuseLargeSpend(stored: readonly SummaryRow[], options: OnlineEvaluationOptions): void {
  const runs = Math.max(
    0,
    ...stored.map(({ scored, skipped, failed }) => scored + skipped + failed),
  );
  if (hasBudget(options) || runs <= options.maxScoresPerHour) return;
  throw new UsageError(
    `About ${counted(runs, "run")} match, and no cap limits what a model spends on them. Narrow the choice, set a budget such as --budget-usd-per-day, or add --yes.`,
  );
}

function rejudge(operands: string[], flags: Flags): Promise<void> {
  const { all, outdated } = flags;
  const runIds = flags.run === undefined ? operands : [...operands, flags.run];
  const shared = filterOf({ ...flags, judge: undefined, run: undefined });
  if (!all && !outdated && runIds.length === 0 && Object.keys(shared).length === 0) {
    throw new UsageError(
      "Choose the runs: by id, with a filter such as --window 24h, with --outdated, or --all.",
    );
  }
  const filter = { ...shared, ...(runIds.length > 0 && { runIds }) };
  return judgeAgain(flags, async (spotcheck, waiting, { names: judges, arePaid }) => {
    const stored = await storedJudges(spotcheck, { ...shared, runId: runIds[0] });
    if (!flags.judge) warnOfOtherJudges(stored, judges);
    if (arePaid && !flags.yes) refuseLargeSpend(stored, spotcheck.options);
    const requeued = await spotcheck.rejudge({ ...filter, judges, outdated }, waiting);
    if (requeued.queued === 0) {
      note(
        `No run matches${outdated ? " that these judge versions have not judged" : ""}, or its transcript is gone.`,
      );
    }
    return requeued;
  });
}

export function rejudgeCommand(): Command {
  return defineCommand("rejudge [run-ids...]", "judge stored runs again, and keep the history", [
    storeFlags(),
    new Option("--all", "every stored run"),
    new Option("--outdated", "only runs that a judge's current version has not judged"),
    new Option("--yes", "let a model judge more runs than the hourly cap, with no budget"),
    filterFlags({ without: ["judge"] }),
    againFlags(),
  ]).action(rejudge);
}
