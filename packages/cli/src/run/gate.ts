import type { SummaryRow } from "@spotcheck/core";
import { numberFrom } from "../flags/values.js";
import { counted, decimal } from "../output/format.js";
import { UsageError } from "../usage-error.js";

export type JudgeFigures = Pick<SummaryRow, "judge" | "scored" | "skipped" | "failed" | "mean">;

/** One `--fail-under`: for one judge, or for all. */
export interface Threshold {
  readonly judge: string | undefined;
  readonly score: number;
}

export interface GateRule {
  readonly thresholds: readonly Threshold[];
  readonly minScores: number;
  /** Judges that were asked for by name, and so may not pass by skipping every run. */
  readonly required: readonly string[];
}

export interface Gate {
  readonly outcome: "passed" | "failed" | "too-few-scores";
  readonly reasons: readonly string[];
}

export function parseThreshold(text: string): Threshold {
  const at = text.lastIndexOf("=");
  const score = numberFrom(0, 100)(text.slice(at + 1));
  if (score > 0 && score < 1) {
    throw new UsageError(
      `Scores are from 0 to 100. Did you mean ${Number((score * 100).toPrecision(12))}?`,
    );
  }
  return { judge: at > 0 ? text.slice(0, at) : undefined, score };
}

/** Summing fractions can leave a mean a hair under a threshold that it equals. */
const ROUNDING = 1e-9;

function checkJudge(figures: JudgeFigures, rule: GateRule): Gate | undefined {
  const { judge, scored, skipped, failed, mean } = figures;
  const own = rule.thresholds.findLast((threshold) => threshold.judge === judge);
  const threshold = own ?? rule.thresholds.findLast((one) => one.judge === undefined);
  const appliedToNone = skipped > 0 && scored + failed === 0;
  if (!threshold || (appliedToNone && !own && !rule.required.includes(judge))) return undefined;

  const scores = counted(scored, "score");
  if (mean === null || scored < rule.minScores) {
    return {
      outcome: "too-few-scores",
      reasons: [`${judge} has ${scores}, and needs ${rule.minScores}.`],
    };
  }
  if (failed > scored) {
    return {
      outcome: "too-few-scores",
      reasons: [`${judge} has ${scores}, and failed on ${counted(failed, "run")}.`],
    };
  }
  const passed = mean + ROUNDING >= threshold.score;
  const relation = `${passed ? "not below" : "below"} ${threshold.score}`;
  return {
    outcome: passed ? "passed" : "failed",
    reasons: [`${judge} has a mean of ${decimal(mean)} from ${scores}, ${relation}.`],
  };
}

/** `gaps` say which runs have no score to go by. The gate never passes with any, or on nothing. */
export function decideGate(
  judges: readonly JudgeFigures[],
  rule: GateRule,
  gaps: readonly string[],
): Gate {
  const checks = judges.flatMap((figures) => checkJudge(figures, rule) ?? []);
  if (checks.length === 0)
    checks.push({ outcome: "too-few-scores", reasons: ["Every judge skipped every run."] });
  if (gaps.length > 0) checks.push({ outcome: "too-few-scores", reasons: gaps });
  const outcomes = checks.map((check) => check.outcome);
  const outcome =
    (["failed", "too-few-scores"] as const).find((bad) => outcomes.includes(bad)) ?? "passed";
  const telling = checks.filter((check) => outcome === "passed" || check.outcome !== "passed");
  return { outcome, reasons: telling.flatMap((check) => check.reasons) };
}
