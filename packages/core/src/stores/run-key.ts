import type { RunKey } from "../contracts/run.js";

/** Equal for the same run. Ids hold no NUL. */
export function runKeyOf({ tenantId, runId }: RunKey): string {
  return `${tenantId}\0${runId}`;
}
