import type { RunKey } from "../run.js";
import type { ConversationKey } from "./history.js";

/**
 * Lets a conversation be judged as a whole. A store that has it also promises that:
 *
 * - It honours `conversation` in an admission, and `conversationId` in a query of results.
 * - A result with the scope `"conversation"` supersedes by its conversation, and not by its run.
 * - Erasing a run also deletes those results of its conversation, since they may quote it.
 */
export interface ConversationCapability {
  /** The ids of its last `limit` runs that have a transcript, the last admitted first. */
  turns(key: ConversationKey, limit: number): Promise<string[]>;
  /**
   * Makes due now those of its jobs that `conversation` in an admission queued, and that are not
   * under a lease. Returns the runs that have such a job, leased or not.
   */
  end(key: ConversationKey): Promise<RunKey[]>;
}
