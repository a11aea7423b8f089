import type { RunKey } from "../run.js";

/** What an end user thought of a run, which need not be stored. A run has one at most. */
export interface Feedback extends RunKey {
  readonly positive: boolean;
  readonly comment?: string;
  readonly agentName?: string;
  /** When it was last given. */
  readonly at: number;
}

export interface FeedbackQuery {
  readonly tenantId?: string | undefined;
  /** The least `at`, inclusive. */
  readonly from?: number | undefined;
  /** The greatest `at`, exclusive. */
  readonly to?: number | undefined;
  /** The last of the previous page. */
  readonly after?: Pick<Feedback, "at" | "tenantId" | "runId"> | undefined;
  readonly limit: number;
}

/**
 * End users' feedback. `erase` deletes it with its run or tenant, even where no run is stored.
 * `prune` deletes what was given before `transcriptsBefore`, and sets `more` while some is left.
 */
export interface FeedbackCapability {
  /** Replaces the run's feedback. */
  put(feedback: Feedback): Promise<void>;
  /** That of up to 1,000 runs, in any order. */
  ofRuns(runs: readonly RunKey[]): Promise<Feedback[]>;
  /** The latest first. Those of one time come in a fixed order. */
  list(query: FeedbackQuery): Promise<Feedback[]>;
}
