import { DAY_MS } from "../../../contracts/clock.js";
import type { Result } from "../../../contracts/result.js";
import { quote } from "../../wording.js";
import {
  type Check,
  type Finding,
  isLive,
  type Monitor,
  NO_SUBJECT,
  resolveAll,
  type Step,
  type Watch,
} from "../monitor.js";

const REMEMBERED = 20;
const FAILURES_TO_FIRE = 10;
const FAILING_SHARE = 2 / 3;
const FAILURES_TO_RESOLVE = 4;

interface Outcomes {
  readonly lastAt: number;
  /** Whether each of the latest results failed. Skips are left out. */
  readonly failed: readonly boolean[];
}

function takeOutcomes(
  { subject, incidents, data }: Watch<Outcomes>,
  results: readonly Result[],
  { now, options }: Check,
): Step<Outcomes> {
  const outcomes = [...data.failed, ...results.map(({ status }) => status === "failed")];
  const latest = outcomes.slice(-REMEMBERED);
  const failed = latest.filter(Boolean).length;
  const code = results.findLast((result) => result.status === "failed")?.code;
  const record = `failed on ${failed} of its last ${latest.length} runs`;
  const base = { kind: "judge-failing", figures: { failed, judged: latest.length } } as const;
  const isFailing = failed >= Math.max(FAILURES_TO_FIRE, FAILING_SHARE * latest.length);

  const findings: Finding[] = [];
  if (incidents["judge-failing"]) {
    const message = `The judge ${quote(subject.judge)} works again: it ${record}.`;
    if (failed <= FAILURES_TO_RESOLVE) findings.push({ ...base, state: "resolved", message });
  } else if (isFailing && code && options.healthAlerts) {
    const message = `The judge ${quote(subject.judge)} ${record}, most recently with "${code}". Its failed results give the cause.`;
    findings.push({ ...base, state: "firing", message });
  }
  return { data: { lastAt: now, failed: latest }, findings };
}

/** Raises `judge-failing`. */
export const failureMonitor: Monitor<Outcomes> = {
  name: "failures",
  initial: { lastAt: 0, failed: [] },
  results: {
    subjectOf: (result, check) =>
      result.status !== "skipped" && isLive(result, check)
        ? { ...NO_SUBJECT, judge: result.judge }
        : undefined,
    step: takeOutcomes,
  },
  sweep(watch, { now }) {
    if (now - watch.data.lastAt < DAY_MS) return { data: watch.data, findings: [] };
    const why = `The judge ${quote(watch.subject.judge)} has not run for a day. That does not show a recovery.`;
    return { data: undefined, findings: resolveAll(watch, why) };
  },
};
