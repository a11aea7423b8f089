import type { Spotcheck, SpotcheckConfig } from "@spotcheck/core";
import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import { EXIT } from "../exit-code.js";
import {
  type JudgeFlags,
  judgeFlags,
  type SpendingFlags,
  spendingFlags,
} from "../flags/judge-flags.js";
import { recordFlags } from "../flags/record-flags.js";
import { type SamplingFlags, samplingFlags } from "../flags/sampling-flags.js";
import { type JsonFlag, jsonFlag, type StoreFlags, storeFlags } from "../flags/store-flags.js";
import { repeated, wholeNumberFrom } from "../flags/values.js";
import { findSources, readRuns } from "../input/read-runs.js";
import type { RecordOptions } from "../input/record-to-run.js";
import { fractionRead, type Source } from "../input/source.js";
import { count, counted } from "../output/format.js";
import { note, print, printJson } from "../output/print.js";
import { type Progress, withProgress } from "../output/progress.js";
import { dryRun } from "../run/dry-run.js";
import { FileJudging } from "../run/file-judging.js";
import { type GateRule, parseThreshold, type Threshold } from "../run/gate.js";
import { GateScores } from "../run/gate-scores.js";
import type { Counts } from "../run/intake.js";
import { unlessInterrupted } from "../run/interruptible.js";
import {
  countsJson,
  countsLine,
  explainCounts,
  explainFailures,
  explainPending,
  printGate,
  printTally,
} from "../run/report.js";
import { runConfig } from "../run/run-config.js";
import { loadConfig } from "../setup/config-file.js";
import { withInstance, withoutRetention } from "../setup/instance.js";
import { judgingConfig } from "../setup/judging.js";
import { chooseStore } from "../setup/store.js";
import { UsageError } from "../usage-error.js";

interface Flags
  extends StoreFlags,
    JudgeFlags,
    SpendingFlags,
    SamplingFlags,
    RecordOptions,
    JsonFlag {
  readonly dryRun?: boolean;
  readonly failUnder?: readonly Threshold[];
  readonly minScores?: number;
}

function gateRule(flags: Flags, { judges = [] }: SpotcheckConfig): GateRule | undefined {
  const { failUnder: thresholds, minScores = 1, judge: required = [] } = flags;
  if (!thresholds && flags.minScores) throw new UsageError("--min-scores needs --fail-under.");
  const names = judges.map(({ name }) => name);
  const stranger = thresholds?.find(({ judge }) => judge !== undefined && !names.includes(judge));
  if (stranger) {
    throw new UsageError(
      `--fail-under names ${stranger.judge}, but the judges are ${names.join(", ")}.`,
    );
  }
  return thresholds && { thresholds, minScores, required };
}

function progressOf({ intake, results }: FileJudging, sources: readonly Source[]): Progress {
  const read = fractionRead(sources);
  const judged = results.expected > 0 ? results.tally.results / results.expected : 1;
  return {
    fraction: read === undefined ? undefined : read * judged,
    text: `${count(intake.counts.read)} read, ${count(results.tally.results)} of ${counted(results.expected, "result")}`,
  };
}

function hasBadInput({ read, invalid, dropped }: Counts): boolean {
  return read === 0 || invalid + dropped > 0;
}

async function judgeFiles(
  spotcheck: Spotcheck,
  config: SpotcheckConfig,
  sources: readonly Source[],
  flags: Flags,
  rule?: GateRule,
): Promise<void> {
  const gateScores = rule && new GateScores(spotcheck, config);
  const judging = new FileJudging(spotcheck, config, gateScores);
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

async function run(paths: string[], flags: Flags): Promise<void> {
  const sources = await findSources(paths);
  const judging = await judgingConfig(flags, await loadConfig(flags));
  if (flags.dryRun) {
    const sampleRate = flags.sampleRate ?? judging.options?.sampleRate ?? 1;
    const config = runConfig({ ...flags, sampleRate }, judging);
    const { counts } = await dryRun(readRuns(sources, flags), config, flags.json);
    if (hasBadInput(counts)) process.exitCode = EXIT.trouble;
    return;
  }
  const config = runConfig(flags, judging);
  const rule = gateRule(flags, config);
  const store = await chooseStore(flags, config, { mustExist: false });
  const options = { ...config.options, ...withoutRetention(store) };
  await withInstance({ ...config, store, options, worker: "background" }, (spotcheck) =>
    judgeFiles(spotcheck, config, sources, flags, rule),
  );
}

export function runCommand(): Command {
  return defineCommand(
    "run <files...>",
    "judge recorded runs from JSON Lines, JSON, OTLP or - (stdin)",
    [
      storeFlags(),
      jsonFlag(),
      new Option("--dry-run", "estimate the cost; call no model and store nothing").conflicts(
        "failUnder",
      ),
      new Option(
        "--fail-under <[judge=]score>",
        "exit 1 if a judge's mean is below this",
      ).argParser(repeated(parseThreshold)),
      new Option("--min-scores <n>", "scores a judge needs to pass (default: 1)").argParser(
        wholeNumberFrom(1),
      ),
      recordFlags(),
      judgeFlags(),
      samplingFlags(),
      spendingFlags(),
    ],
  ).action(run);
}
