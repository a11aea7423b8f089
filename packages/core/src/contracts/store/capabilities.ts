import type { RunKey } from "../run.js";

/** A judge's work on a run. With a `version`, only that version of the judge may do it. */
export type JobKey = RunKey & { readonly judge: string; readonly version?: string | undefined };

/** Re-judging and deletion. A pruned or erased run stays a duplicate, known by a hash of its key. */
export interface MaintenanceCapability {
  /**
   * Queues a job for each entry, except where the run has no transcript or that job is already
   * pending. Takes no cap slot. Returns how many it queued. With the `history` capability, an
   * entry whose `version` differs from the pending job's gives it that version, and counts.
   */
  requeue(jobs: readonly JobKey[]): Promise<number>;
  /**
   * Deletes up to `limit` transcripts and up to `limit` results. Core calls it until both are 0,
   * and it sets no `more`, which says that other chores are left, such as merging old counts.
   * It spares the transcript and results of a run that has a pending job, a label or a test set.
   */
  prune(request: PruneRequest): Promise<{ transcripts: number; results: number; more?: boolean }>;
  /**
   * Deletes a run with its jobs, results, labels and places in test sets. With no `runId`, it does
   * so for all the tenant's runs, and deletes the tenant's counts and state too. Cap slots stay
   * taken. Returns how many runs had anything to delete.
   */
  erase(target: {
    readonly tenantId: string;
    readonly runId?: string | undefined;
  }): Promise<number>;
}

export interface PruneRequest {
  /** Transcripts of runs admitted before this time go. */
  readonly transcriptsBefore: number;
  /** Results judged before this time go, and so do counts. Undefined keeps them all. */
  readonly resultsBefore?: number | undefined;
  readonly limit: number;
}

/** Someone's opinion of a run. An author has one label on a run: a new one replaces the old. */
export interface Label extends RunKey {
  /** How it was given. */
  readonly scale: "pass-fail" | "stars" | "score";
  /** From 0 to 100. A pass is 100; one to five stars are 0, 25, 50, 75 and 100. */
  readonly score: number;
  readonly author: string;
  readonly comment?: string;
  /** The judge whose question it answers. With none, it counts for all. Core never passes it to a store. */
  readonly judge?: string;
  /** True only if the run was drawn at random for labelling. Only such labels correct a score. */
  readonly random: boolean;
  readonly labelledAt: number;
}

/** A run's place in a named test set. Promoting it to the same set again replaces this. */
export interface TestSetEntry extends RunKey {
  readonly set: string;
  readonly example: "good" | "bad";
  readonly promotedAt: number;
}

/** Labels and test sets. Lists come in any order. */
export interface ReviewCapability {
  putLabels(labels: readonly Label[]): Promise<void>;
  labels(query: Partial<RunKey>): Promise<Label[]>;
  putTestSetEntry(entry: TestSetEntry): Promise<void>;
  testSetEntries(query: Partial<RunKey> & { readonly set?: string }): Promise<TestSetEntry[]>;
  /** Needed for `unlabel`. Resolves to whether there was such a label. */
  deleteLabel?(label: RunKey & { readonly author: string }): Promise<boolean>;
  /** Needed for `demote`. Resolves to whether the run was in the set. */
  deleteTestSetEntry?(entry: RunKey & { readonly set: string }): Promise<boolean>;
}
