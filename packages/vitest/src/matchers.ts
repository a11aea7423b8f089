import {
  type Comparison,
  createSpotcheck,
  type Experiment,
  type Judge,
  type Result,
  type Run,
  type SpotcheckConfig,
} from "@spotcheck/core";
import type {} from "vitest";

const DEFAULT_PASS_SCORE = 60;
const MAX_CASES_SHOWN = 10;

interface JudgeOptions extends Pick<SpotcheckConfig, "cache" | "redact" | "maxAttempts"> {
  /** The least score that passes. Default: 60. */
  passScore?: number | undefined;
}

interface Outcome {
  pass: boolean;
  message(): string;
}

/** A judge's reason may quote the run, which must not drive the terminal. */
const plain = (text = ""): string => text.replace(/\p{Cc}/gu, " ");
const rounded = (score: number | null): string =>
  String(score === null ? score : Math.round(score * 10) / 10);

function saidBy({ score, reason, ...result }: Result): string {
  const label = "label" in result ? ` (${plain(result.label)})` : "";
  return `${rounded(score)}${label}${reason ? `: ${plain(reason)}` : ""}`;
}

async function toPassJudge(
  run: Partial<Run>,
  judge: Judge,
  { passScore = DEFAULT_PASS_SCORE, ...config }: JudgeOptions = {},
): Promise<Outcome> {
  const spotcheck = createSpotcheck({ ...config, judges: [judge], worker: false });
  const given = { id: "run", agentName: "agent", ...run } as Run;
  const [result] = (await spotcheck.evaluate(given).finally(spotcheck.close)) as [Result];
  // Thrown, so that a run which was never scored satisfies neither the matcher nor its `not`.
  if (result.status !== "scored") {
    throw new Error(`${judge.name} gave no score. It ${result.status}: ${plain(result.reason)}`);
  }
  const pass = result.score >= passScore;
  const expected = pass ? `below ${passScore}` : `at least ${passScore}`;
  return {
    pass,
    message: () => `Expected ${expected} from ${judge.name}, but it scored ${saidBy(result)}`,
  };
}

function rowText({
  judge,
  verdict,
  baseline,
  candidate,
  paired,
  unpaired,
  casesNeeded,
}: Comparison): string {
  const counts = `${paired?.fixed} fixed and ${paired?.broken} broken of ${paired?.n}, p = ${paired?.pValue.toPrecision(2)}`;
  const left = unpaired?.count ? ` ${unpaired.count} more had no pair.` : "";
  const more = casesNeeded ? ` About ${casesNeeded} cases would decide it.` : "";
  return `${judge} is ${verdict}: ${rounded(baseline.mean)} to ${rounded(candidate.mean)}, ${counts}.${left}${more}`;
}

function brokenCases({ cases }: Experiment, judge: string): string[] {
  return cases
    .filter(({ scores }) => scores.some((each) => each.judge === judge && each.change === "broken"))
    .slice(0, MAX_CASES_SHOWN)
    .map(({ id, candidate }) => {
      const error = candidate.find((answer) => answer.error !== undefined)?.error;
      const [worst] = candidate
        .flatMap(({ results }) =>
          results.filter((result) => result.judge === judge && result.score !== null),
        )
        .sort((a, b) => (a.score ?? 0) - (b.score ?? 0));
      return `  ${plain(id)}: ${error === undefined && worst ? saidBy(worst) : `the agent failed: ${plain(error)}`}`;
    });
}

function outcomeOf(
  report: Experiment,
  judge: string | undefined,
  holds: (rows: readonly Comparison[]) => boolean,
): Outcome {
  if (!Array.isArray(report?.rows))
    throw new TypeError("Expected what spotcheck.experiment resolves to. Did you await it?");
  const rows = report.rows.filter((row) => row.judge === (judge ?? row.judge));
  const fault = report.faults.find((one) => !one.judge || one.judge === (judge ?? one.judge));
  // Thrown, so that it satisfies neither the matcher nor its `not`.
  if (fault && noneWorse(rows)) throw new Error(plain(fault.message));
  if (rows.every(({ paired }) => !paired?.n)) {
    throw new Error(`No case was scored on both sides by ${judge ?? "any judge"}.`);
  }
  return {
    pass: holds(rows),
    message: () =>
      rows.flatMap((row) => [rowText(row), ...brokenCases(report, row.judge)]).join("\n"),
  };
}

const noneWorse = (rows: readonly Comparison[]): boolean =>
  rows.every(({ verdict }) => verdict !== "worse");

/** Pass these to `expect.extend`. */
export const spotcheckMatchers = {
  toPassJudge,
  toBeNoWorse: (report: Experiment, judge?: string): Outcome => outcomeOf(report, judge, noneWorse),
  toBeBetter: (report: Experiment, judge?: string): Outcome =>
    outcomeOf(
      report,
      judge,
      (rows) => noneWorse(rows) && rows.some(({ verdict }) => verdict === "better"),
    ),
};

declare module "vitest" {
  interface Matchers<R extends void | Promise<void> = void | Promise<void>, T = unknown> {
    /** The judge scores the run at least `passScore`. Await it. */
    toPassJudge(judge: Judge, options?: JudgeOptions): Promise<void>;
    /** In this experiment the candidate is worse by no judge, or not by this one. */
    toBeNoWorse(judge?: string): R;
    /** In this experiment the candidate is better by some judge, or by this one, and worse by none. */
    toBeBetter(judge?: string): R;
  }
}
