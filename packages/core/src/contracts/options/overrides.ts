import type { Budget, OnlineEvaluationOptions } from "./options.js";

// `parseOptions` gives `tenants` and `agents` no prototype, so any id is safe to look up.

export function sampleRateFor(
  options: OnlineEvaluationOptions,
  tenantId: string,
  agentName: string,
): number {
  return (
    options.tenants[tenantId]?.sampleRate ??
    options.agents[agentName]?.sampleRate ??
    options.sampleRate
  );
}

export function capFor(options: OnlineEvaluationOptions, tenantId: string): number {
  return options.tenants[tenantId]?.maxScoresPerHour ?? options.maxScoresPerHour;
}

/** `tenantId` is undefined for a series that pools all tenants. */
export function thresholdFor(
  options: OnlineEvaluationOptions,
  tenantId: string | undefined,
  agentName: string,
): number {
  return (
    (tenantId === undefined ? undefined : options.tenants[tenantId]?.lowScoreThreshold) ??
    options.agents[agentName]?.lowScoreThreshold ??
    options.lowScoreThreshold
  );
}

export function budgetFor(options: OnlineEvaluationOptions, tenantId: string): Budget {
  return { ...options.tenantBudget, ...options.tenants[tenantId]?.budget };
}
