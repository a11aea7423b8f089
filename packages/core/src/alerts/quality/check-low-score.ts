import { NO_EVIDENCE } from "../../statistics/e-detector.js";
import type { Check, Finding, Watch } from "../monitor.js";
import { latestFall } from "./fall.js";
import { lowScoreEmptied, lowScoreFired, lowScoreRecovered } from "./findings.js";
import {
  afterReading,
  isWorthReading,
  type LowScoreState,
  lowScoreRule,
  mayFire,
  shouldFire,
  shouldResolve,
} from "./low-score.js";
import { readWindow } from "./window.js";

/** Reads the series' window if that could change anything, and applies the rule to it. */
export async function checkLowScore(
  { subject, incidents, data }: Watch<LowScoreState>,
  check: Check,
  force: boolean,
): Promise<{ data: LowScoreState; findings: Finding[] }> {
  const rule = lowScoreRule(check.options, subject);
  const firing = incidents["low-score"] !== undefined;
  const hasEvidence = !firing && rule.limit !== undefined;
  const isDue = force || hasEvidence || isWorthReading(data, rule, check.now);
  if (!isDue || !(firing || mayFire(data, rule))) return { data, findings: [] };

  const reading = await readWindow(subject, data.counted, check);
  const state = afterReading(data, reading.all, check.now);
  const { scored, mean } = reading.all;
  if (firing && (mean === null || shouldResolve(reading, rule))) {
    const finding =
      mean === null
        ? lowScoreEmptied(subject, rule)
        : lowScoreRecovered(subject, { scored, mean }, rule);
    return { data: { ...state, evidence: NO_EVIDENCE }, findings: [finding] };
  }
  if (firing || mean === null || !shouldFire(reading, rule)) return { data: state, findings: [] };

  const fall = hasEvidence ? latestFall(reading.recent, rule.threshold) : undefined;
  return {
    data: hasEvidence ? { ...state, counted: 0 } : state,
    findings: [lowScoreFired(subject, { scored, mean }, rule, fall)],
  };
}
