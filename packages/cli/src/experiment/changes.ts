import type { CaseReport, Experiment } from "@spotcheck/core";
import { score } from "../output/format.js";

export type Side = "baseline" | "candidate";

export interface Section {
  readonly title: string;
  /** Each with only the scores that changed this way. */
  readonly cases: readonly CaseReport[];
}

/** The broken cases, then the fixed ones. A case can be both, by different judges. */
export function changesIn({ cases }: Experiment): Section[] {
  return Object.entries({ broken: "Broken", fixed: "Fixed" }).flatMap(([change, title]) => {
    const changed = cases
      .map((one) => ({ ...one, scores: one.scores.filter((each) => each.change === change) }))
      .filter(({ scores }) => scores.length > 0);
    return changed.length > 0 ? { title, cases: changed } : [];
  });
}

export function movesOf({ scores }: CaseReport): string {
  return scores
    .map((one) => `${one.judge} ${score(one.baseline)} → ${score(one.candidate)}`)
    .join(", ");
}

/** Of the repeats, the answer that shows the change best, with the judges' reasons or its error. */
export function answerOf(report: CaseReport, side: Side): { text: string; reason: string } {
  const changed = (answer: CaseReport[Side][number]): CaseReport[Side][number]["results"] =>
    answer.results.filter(({ judge }) => report.scores.some((one) => one.judge === judge));
  const total = (answer: CaseReport[Side][number]): number =>
    changed(answer).reduce((sum, result) => sum + (result.score ?? 0), 0);
  const isWorse = (report.scores[0]?.change === "broken") === (side === "candidate");
  const answer = report[side].toSorted((a, b) => total(a) - total(b)).at(isWorse ? 0 : -1);
  const reasons = answer ? changed(answer).flatMap(({ reason }) => reason ?? []) : [];
  return {
    text: answer?.text ?? "",
    reason: answer?.error === undefined ? reasons.join(" ") : `The agent failed: ${answer.error}`,
  };
}

export function faultsIn({ faults }: Experiment): string[] {
  return faults.map(({ message }) => message);
}

export function headlineOf(experiment: Experiment): string {
  const judged = (verdict: string): string =>
    experiment.rows.flatMap((row) => (row.verdict === verdict ? row.judge : [])).join(", ");
  if (judged("worse")) return `The candidate is worse by ${judged("worse")}`;
  if (faultsIn(experiment).length > 0) return "The experiment could not compare the agents";
  return judged("better")
    ? `The candidate is better by ${judged("better")}`
    : "No difference stands out from chance";
}
