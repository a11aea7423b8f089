import type { Decision, Run, Spotcheck } from "@spotcheck/core";

/** The most alerts that core lists at once. */
export const EVERY_ALERT = 10_000;

/** All that a route can reach. Routes never hold the instance, so none can forget to confine. */
export interface View
  extends Pick<
    Spotcheck,
    | "results"
    | "summary"
    | "getRun"
    | "alerts"
    | "acceptRegression"
    | "status"
    | "rejudge"
    | "label"
    | "labels"
    | "sampleForReview"
    | "calibrate"
    | "promote"
    | "testSetEntries"
  > {
  /** The only tenant in view, if there is only one. */
  readonly tenantId: string | undefined;
  readonly evaluationWindowMs: number;
  submitAll(runs: readonly Run[]): Promise<Decision[]>;
  /** The `lowScoreThreshold` in force. With no tenant, the one for all tenants pooled. */
  thresholdOf(series: { tenantId?: string | undefined; agentName?: string | undefined }): number;
}

/** The view of every tenant. Make one for each request, since options change live. */
export function wholeView(spotcheck: Spotcheck): View {
  const { tenants, agents, lowScoreThreshold, evaluationWindow } = spotcheck.options;
  return {
    ...spotcheck,
    tenantId: undefined,
    evaluationWindowMs: evaluationWindow,
    submitAll: (runs) => Promise.all(runs.map((run) => spotcheck.submit(run))),
    thresholdOf: ({ tenantId = "", agentName = "" }) =>
      tenants[tenantId]?.lowScoreThreshold ??
      agents[agentName]?.lowScoreThreshold ??
      lowScoreThreshold,
  };
}
