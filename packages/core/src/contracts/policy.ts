import type { OnlineEvaluationOptions } from "./options/options.js";

/** What quality alerts go by for one series, whichever process checks them. */
export type Policy = Pick<
  OnlineEvaluationOptions,
  | "lowScoreThreshold"
  | "minSampleSize"
  | "evaluationWindow"
  | "alertScope"
  | "lowScoreRule"
  | "regressionAlerts"
>;

/** With no tenant, all tenants pooled. With no judge, the policy that was in use last. */
export interface PolicyFilter {
  tenantId?: string | undefined;
  agentName?: string | undefined;
  judge?: string | undefined;
}
