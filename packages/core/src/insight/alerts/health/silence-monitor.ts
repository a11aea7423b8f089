import { DAY_MS, MINUTE_MS } from "../../../contracts/clock.js";
import type { Result } from "../../../contracts/result.js";
import {
  type Check,
  FORGET_AFTER_MS,
  isLive,
  type Monitor,
  NO_SUBJECT,
  resolveAll,
  type Step,
  type Sweep,
  type Watch,
} from "../monitor.js";
import { quote, timeSpan } from "../wording.js";

/** Scores must have come in this many different minutes, so that a batch is not a rhythm. */
const STEADY_MINUTES = 30;
/** A full cap admits nothing for up to 61 minutes. */
const MIN_SILENCE_MS = 90 * MINUTE_MS;
const TIMES_USUAL_GAP = 3;
const GAP_HALF_LIFE_MS = 14 * DAY_MS;

interface Rhythm {
  readonly lastAt: number;
  readonly activeMinutes: number;
  /** The longest silence so far. It fades, but slowly enough to remember the weekends. */
  readonly longestGapMs: number;
}

function takeScores(watch: Watch<Rhythm>, _: readonly Result[], { now }: Check): Step<Rhythm> {
  const { lastAt, activeMinutes, longestGapMs } = watch.data;
  const gapMs = activeMinutes === 0 ? 0 : Math.max(0, now - lastAt);
  const isNewMinute = Math.floor(now / MINUTE_MS) !== Math.floor(lastAt / MINUTE_MS);
  return {
    data: {
      lastAt: now,
      activeMinutes: activeMinutes + Number(isNewMinute),
      longestGapMs: Math.max(gapMs, longestGapMs * 0.5 ** (gapMs / GAP_HALF_LIFE_MS)),
    },
    findings: resolveAll(watch, `The agent ${quote(watch.subject.agentName)} has scores again.`),
  };
}

function checkSilence(watch: Watch<Rhythm>, { now, options }: Sweep): Step<Rhythm> {
  const { subject, incidents, data } = watch;
  const silentMs = now - data.lastAt;
  const silence = `The agent ${quote(subject.agentName)} has had no scores for ${timeSpan(silentMs)}`;
  if (silentMs > FORGET_AFTER_MS) {
    return {
      data: undefined,
      findings: resolveAll(watch, `${silence}, and is no longer watched.`),
    };
  }
  const { healthAlerts, agentNames, evaluationWindow } = options;
  const isWanted = agentNames.length === 0 || agentNames.includes(subject.agentName ?? "");
  const isUnusual =
    data.activeMinutes >= STEADY_MINUTES &&
    silentMs > Math.max(MIN_SILENCE_MS, evaluationWindow, TIMES_USUAL_GAP * data.longestGapMs);
  if (!healthAlerts || !isWanted || !isUnusual || incidents["scores-stopped"]) {
    return { data, findings: [] };
  }
  const longestGapMs = Math.round(data.longestGapMs);
  const message = `${silence}. Its longest recent gap was ${timeSpan(longestGapMs)}. Check that it still runs, and that its runs are observed and admitted.`;
  const figures = { silentMs, longestGapMs };
  return { data, findings: [{ kind: "scores-stopped", state: "firing", message, figures }] };
}

/** Raises `scores-stopped`. It pools tenants, because one tenant going quiet is ordinary. */
export const silenceMonitor: Monitor<Rhythm> = {
  name: "silence",
  initial: { lastAt: 0, activeMinutes: 0, longestGapMs: 0 },
  results: {
    subjectOf: (result, check) =>
      result.status === "scored" && isLive(result, check)
        ? { ...NO_SUBJECT, agentName: result.agentName }
        : undefined,
    step: takeScores,
  },
  sweep: checkSilence,
};
