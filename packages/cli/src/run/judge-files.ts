import type { Spotcheck, SpotcheckConfig } from "@spotcheck/core";
import { EXIT } from "../exit-code.js";
import type { JsonFlag } from "../flags/store-flags.js";
import { readRuns } from "../input/read-runs.js";
import type { RecordOptions } from "../input/record-to-run.js";
import { fractionRead, type Source } from "../input/source.js";
import { count, counted } from "../output/format.js";
import { note, print, printJson } from "../output/print.js";
import { type Progress, withProgress } from "../output/progress.js";
import { FileJudging } from "./file-judging.js";
import type { GateRule } from "./gate.js";
import { GateScores } from "./gate-scores.js";
import type { Counts } from "./intake.js";
import { unlessInterrupted } from "./interruptible.js";
import {
  countsJson,
  countsLine,
  explainCounts,
  explainFailures,
  explainPending,
  printGate,
  printTally,
} from "./report.js";
import type { WaitingJobs } from "./waiting-jobs.js";

function progressOf({ intake, results }: FileJudging, sources: readonly Source[]): Progress {
  const read = fractionRead(sources);
  const judged = results.expected > 0 ? results.tally.results / results.expected : 1;
  return {
    fraction: read === undefined ? undefined : read * judged,
    text: `${count(intake.counts.read)} read, ${count(results.tally.results)} of ${counted(results.expected, "result")}`,
  };
}

export function hasBadInput({ read, invalid, dropped }: Counts): boolean {
  return read === 0 || invalid + dropped > 0;
}

/** Judges the files, prints what came of it, and sets the exit code. */
export async function judgeFiles(
  spotcheck: Spotcheck,
  config: SpotcheckConfig,
  sources: readonly Source[],
  flags: RecordOptions & JsonFlag,
  { rule, waiting }: { rule: GateRule | undefined; waiting: WaitingJobs | undefined },
): Promise<void> {
  const gateScores = rule && new GateScores(spotcheck, config);
  const judging = new FileJudging(spotcheck, config, gateScores, waiting);
  const completed = await withProgress(
    () => progressOf(judging, sources),
    () =>
      unlessInterrupted(spotcheck, judging.judge(readRuns(sources, flags)), () => judging.stop()),
  );
  const gate = completed && rule ? await gateScores?.decide(rule) : undefined;

  const { intake, results, pending } = judging;
  if (flags.json) {
    const { judges } = results.tally;
    printJson({ ...countsJson(intake.counts), ...(pending > 0 && { pending }), judges, gate });
  } else {
    print(countsLine(intake.counts));
    printTally(results.tally);
    if (gate) printGate(gate);
  }
  explainCounts(intake);
  if (results.others > 0)
    note(`Also judged ${counted(results.others, "job")} that the store had waiting.`);
  const aJudgeIsBroken = explainFailures(results.tally);
  if (!completed) return note("Interrupted. The same command goes on from here.");
  if (!judging.finished) note("Stopped before the end of the input.");
  if (pending > 0) await explainPending(spotcheck, pending, "The same command");

  if (hasBadInput(intake.counts) || aJudgeIsBroken || pending > 0) process.exitCode = EXIT.trouble;
  else if (gate && gate.outcome !== "passed") process.exitCode = EXIT.gateFailed;
}
