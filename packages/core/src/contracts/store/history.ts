import type { Json } from "../json.js";
import type { StoredResult } from "../result.js";

/** Core's sums over the results whose `completedAt` is from `start` up to `start + spanMs`. */
export interface Rollup {
  /** A multiple of the span. */
  readonly start: number;
  readonly sums: Json;
}

/** Rollups of one kind. */
export interface RollupSeries {
  /** Core's short name for how the results were chosen and split. */
  readonly name: string;
  /** Five minutes, an hour or a day. */
  readonly spanMs: number;
}

export interface ConversationKey {
  readonly tenantId: string;
  readonly conversationId: string;
}

/**
 * Keeps a long history true and quick to read. A store that has it also promises that:
 *
 * - A failure supersedes only a failure. Beside a score or a skip, it is stored as superseded.
 * - It honours `version` on a job, and `versions` and `runs` in a claim and in `queue`.
 * - Its result ids are whole numbers that rise in the order of settling.
 */
export interface HistoryCapability {
  /** Stands for the results as they are now. Core takes one before it reads what it will sum. */
  stamp(): Promise<string>;
  /**
   * Keeps a rollup, unless a result in its span was added, superseded or deleted after `stamp` was
   * taken. The next such change deletes it, in the same atomic step, so none is ever out of date.
   */
  putRollup(series: RollupSeries, rollup: Rollup, stamp: string): Promise<void>;
  /** The rollups that start from `from` (inclusive) to `to` (exclusive), the latest first. */
  rollups(
    series: RollupSeries,
    range: { readonly from: number; readonly to: number; readonly limit: number },
  ): Promise<Rollup[]>;
  /** Up to `limit` scored results of these conversations, superseded too, brief, in any order. */
  conversationScores(keys: readonly ConversationKey[], limit: number): Promise<StoredResult[]>;
  /** Up to `count` brief results in random order. Every stored result has the same chance. */
  drawResults(count: number): Promise<StoredResult[]>;
}
