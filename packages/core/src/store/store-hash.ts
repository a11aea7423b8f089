import { createHash } from "node:crypto";

/**
 * 32 hex digits that stand for a list of ids, such as a tenant and a run, without holding them.
 * Stores keep these to know an erased run as a duplicate, so the formula never changes.
 */
export function storeHash(...ids: readonly string[]): string {
  return createHash("sha256").update(ids.join("\0")).digest().toString("hex", 0, 16);
}
