import { MINUTE_MS } from "../../../contracts/clock.js";
import { counted, quote, timeSpan } from "../../wording.js";
import {
  type Monitor,
  NO_SUBJECT,
  resolveAll,
  type Step,
  type Sweep,
  type Watch,
} from "../monitor.js";

const STALLED_AFTER_MS = 15 * MINUTE_MS;

interface Progress {
  readonly lastResultAt: number;
}

function checkQueue(watch: Watch<Progress>, { now, options, queue }: Sweep): Step<Progress> {
  const { subject, incidents, data } = watch;
  const [row] = queue
    .filter(({ judge }) => judge === subject.judge)
    .sort((a, b) => b.oldestDueMs - a.oldestDueMs);
  const isIdle = now - data.lastResultAt >= STALLED_AFTER_MS;
  if (!row || row.oldestDueMs < STALLED_AFTER_MS) {
    const why = `Jobs for the judge ${quote(subject.judge)} are no longer overdue.`;
    return { data: isIdle && !row ? undefined : data, findings: resolveAll(watch, why) };
  }
  // A long queue that is being worked through is not stalled.
  if (!isIdle || row.leased > 0 || incidents["queue-stalled"] || !options.healthAlerts) {
    return { data, findings: [] };
  }
  const { due, oldestDueMs } = row;
  const message = `No worker is taking jobs for the judge ${quote(subject.judge)}: ${counted(due, "job")} due, the oldest for ${timeSpan(oldestDueMs)}. Check that a worker has this judge, and that its model is not paused.`;
  const figures = { due, oldestDueMs };
  return { data, findings: [{ kind: "queue-stalled", state: "firing", message, figures }] };
}

/** Raises `queue-stalled`. */
export const queueMonitor: Monitor<Progress> = {
  name: "queue",
  initial: { lastResultAt: 0 },
  results: {
    subjectOf: ({ judge }) => ({ ...NO_SUBJECT, judge }),
    step: (_watch, _results, { now }) => ({ data: { lastResultAt: now }, findings: [] }),
  },
  subjects: ({ queue }) => queue.map(({ judge }) => ({ ...NO_SUBJECT, judge })),
  sweep: checkQueue,
};
