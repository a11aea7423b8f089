import { MINUTE_MS } from "../../contracts/clock.js";
import type { Redactor } from "../../contracts/config.js";
import { type Fate, fate } from "../../contracts/decision.js";
import { kindOf, SpotcheckError } from "../../contracts/errors.js";
import { DEFAULT_TENANT, type RecordedRun, type Run } from "../../contracts/run.js";
import { checkNames, SELF_JUDGING } from "../gates/gates.js";
import { isJudgeCall } from "../gates/self-judging.js";
import { recordRun } from "../run/record.js";
import { snapshotRun } from "../run/snapshot.js";
import { redactRun } from "./redact.js";

const MAX_SKEW_MINUTES = 10;
const FUTURE = fate(
  "invalid",
  `Its completedAt is more than ${MAX_SKEW_MINUTES} minutes in the future. Check its time zone and unit, and the sender's clock.`,
);

/** The fate of a run that could not be read. Only our own messages are free of transcript. */
export function unreadable(error: unknown): Fate {
  return fate(
    "invalid",
    error instanceof SpotcheckError ? error.message : `Reading the run threw ${kindOf(error)}.`,
  );
}

/** Normalises and redacts a run, or says why it goes no further. */
export function prepare(
  record: () => RecordedRun,
  redact: Redactor | undefined,
): RecordedRun | Fate {
  let run: RecordedRun;
  try {
    run = record();
  } catch (error) {
    return unreadable(error);
  }
  if (isJudgeCall(run)) return SELF_JUDGING;
  try {
    return redact ? redactRun(run, redact) : run;
  } catch (error) {
    return fate(
      "dropped",
      `The redactor threw ${kindOf(error)}. It must take a string and return one, at once.`,
      "redactor",
    );
  }
}

/** Like `prepare`, but also refuses a run that would stay in every window until its time came. */
export function prepareToAdmit(
  record: () => RecordedRun,
  redact: Redactor | undefined,
  now: number,
): RecordedRun | Fate {
  const run = prepare(record, redact);
  return isFate(run) || run.completedAt <= now + MAX_SKEW_MINUTES * MINUTE_MS ? run : FUTURE;
}

export function isFate(prepared: RecordedRun | Fate): prepared is Fate {
  return "counter" in prepared;
}

/** For a caller who waits for this one run, and so can be thrown to. */
export function prepareNow(run: Run, now: number, redact: Redactor | undefined): RecordedRun {
  const prepared =
    checkNames(run?.id, run?.agentName, run?.tenantId ?? DEFAULT_TENANT) ??
    prepare(() => recordRun(snapshotRun(run).run, now), redact);
  if (!isFate(prepared)) return prepared;
  throw new SpotcheckError(
    prepared.status === "dropped" ? "run-dropped" : "invalid-run",
    prepared.reason,
  );
}
