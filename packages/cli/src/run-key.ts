import type { Run, RunKey } from "@spotcheck/core";

export const DEFAULT_TENANT = "default";

export function keyOf(run: Pick<Run, "id" | "tenantId">): RunKey {
  return { tenantId: run.tenantId ?? DEFAULT_TENANT, runId: run.id };
}

/** For maps and sets. Ids hold no NUL. */
export function keyText(run: { tenantId?: string | undefined; runId: string }): string {
  return `${run.tenantId ?? DEFAULT_TENANT}\0${run.runId}`;
}
