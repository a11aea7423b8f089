import type { Page, Result, StoredResult } from "../result.js";
import type { RecordedRun, RunKey } from "../run.js";
import type { MaintenanceCapability, ReviewCapability } from "./capabilities.js";
import type { ConversationCapability } from "./conversations.js";
import type { FeedbackCapability } from "./feedback.js";
import type { HistoryCapability } from "./history.js";
import type {
  Admission,
  AdmissionStatus,
  ClaimRequest,
  Job,
  QueueFilter,
  QueueRow,
  Release,
} from "./queue.js";
import type { Count, CountQuery, ResultQuery, StateChange, StateEntry } from "./records.js";

/**
 * Where runs, jobs, results and shared state live. Policy stays in core: a store keeps records and
 * makes a few steps atomic across every process that shares it. `testStore` in
 * `@spotcheck/core/testing` checks an implementation.
 *
 * Constructing a store opens nothing. Times are whole milliseconds since the Unix epoch, on the
 * store's clock. Ids, names and keys hold no NUL and no lone surrogate; any other text may.
 */
export interface Store {
  /** The time on the store's clock, which all its processes agree on. */
  now(): Promise<number>;

  /**
   * Decides each admission in order, each as one atomic step: refuse a duplicate, take a slot under
   * every cap, store the run, queue a job for each judge. A refused run leaves no trace.
   */
  admit(admissions: readonly Admission[]): Promise<AdmissionStatus[]>;
  /** A stored run, or undefined if it was never admitted, or was pruned or erased. */
  getRun(key: RunKey): Promise<RecordedRun | undefined>;

  /**
   * Leases jobs that are due: new, released and past their delay, or with an expired lease.
   * Tenants take turns, so that one's backlog does not starve another; within a tenant, the job
   * that has been due longest goes first.
   */
  claim(request: ClaimRequest): Promise<Job[]>;
  /**
   * Atomically ends the job, stores its result, and marks any earlier result of that judge on that
   * run as superseded. Returns false, changing nothing, if the job has since been claimed again,
   * released, settled or erased.
   */
  settle(job: Job, result: Result): Promise<boolean>;
  /** Gives a job back. Returns false, changing nothing, in the same cases as `settle`. */
  release(job: Job, release: Release): Promise<boolean>;
  /** The jobs not yet settled: a row for each judge that has any. */
  queue(filter?: QueueFilter): Promise<QueueRow[]>;

  /** A page of results. A cursor that it cannot read is an `invalid-argument` error. */
  results(query: ResultQuery): Promise<Page<StoredResult>>;
  /** Results that no `writeState` has marked as seen, in the order in which they were settled. */
  unseenResults(limit: number): Promise<StoredResult[]>;

  /** The entries with these keys, or with keys that start with `prefix`, in any order. */
  readState(query: { keys: readonly string[] } | { prefix: string }): Promise<StateEntry[]>;
  /**
   * Compare-and-swap, on which core builds alerts, budgets and rate limits. Applies every change
   * and marks the results as seen, atomically. Returns false, changing nothing, if any entry is not
   * at its expected revision or any of the results is not unseen.
   */
  writeState(changes: readonly StateChange[], seenResultIds?: readonly string[]): Promise<boolean>;

  /** Adds to the counts of the current minute. */
  addCounts(counts: readonly Count[]): Promise<void>;
  /** Totals, one for each tenant, agent and reason. */
  counts(query: CountQuery): Promise<Count[]>;

  /** Frees connections. Safe to call twice. A later call to any method opens them again. */
  close(): Promise<void>;

  /** Needed for `retry`, `rejudge`, `erase` and retention. */
  readonly maintenance?: MaintenanceCapability;
  /** Needed for labels, calibration and test sets. */
  readonly review?: ReviewCapability;
  /** Without it, summaries read every result, and any version of a judge takes any job. */
  readonly history?: HistoryCapability;
  /** Needed for judges with the scope `"conversation"`. */
  readonly conversations?: ConversationCapability;
  /** Needed for `feedback`. */
  readonly feedback?: FeedbackCapability;
}
