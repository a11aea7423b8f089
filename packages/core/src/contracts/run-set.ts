import type { Decision } from "./decision.js";
import type { Filter, Result } from "./result.js";
import type { Run } from "./run.js";
import type { SummaryRow } from "./summary.js";

/** What came of judging a set of runs. */
export interface JudgedRuns {
  /** A row for each of the instance's judges, in their order, weighted as in `summary`, of the sample. */
  readonly rows: readonly SummaryRow[];
  /** Jobs that still wait, held by a budget or a pause, or because the instance closed. */
  readonly pending: number;
  /** Runs that lack a result from the current version of some judge. */
  readonly unjudged: number;
  /** Runs whose id is stored with other content, or no transcript. They are not in `rows`. */
  readonly changed: number;
  /** False if it stopped before the end of the runs, as it does once jobs are held. */
  readonly complete: boolean;
}

export interface JudgeAllOptions {
  /** Hears of each run, in their order. */
  onDecision?(decision: Decision, run: Run): void;
  /** Hears of each result that goes into `rows`. `isNew` is false for one that was stored before. */
  onResult?(result: Result, isNew: boolean): void;
}

export interface RejudgeRequest extends Filter {
  /** Only these runs. Instead of `runId`. */
  runIds?: readonly string[] | undefined;
  /** Default: the judge of each matching result. */
  judges?: readonly string[] | undefined;
  /** Leave out the runs on which the judge's current version has a verdict. */
  outdated?: boolean | undefined;
}

export interface WaitOptions extends Pick<JudgeAllOptions, "onResult"> {
  /** Also judge those jobs, and no others, and say what came of them. */
  wait?: boolean | undefined;
  /** Hears how many jobs were queued, before the wait. */
  onQueued?(queued: number): void;
}

export interface Requeued {
  readonly queued: number;
  /** Present with `wait`. */
  readonly judged?: JudgedRuns;
}
