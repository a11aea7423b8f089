import type { Redactor } from "../../contracts/config.js";
import { type Fate, fate } from "../../contracts/decision.js";
import { kindOf, SpotcheckError } from "../../contracts/errors.js";
import { DEFAULT_TENANT, type RecordedRun, type Run } from "../../contracts/run.js";
import { checkNames, SELF_JUDGING } from "../gates/gates.js";
import { isJudgeCall } from "../gates/self-judging.js";
import { recordRun } from "../run/record.js";
import { snapshotRun } from "../run/snapshot.js";
import { redactRun } from "./redact.js";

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
