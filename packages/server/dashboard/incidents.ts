import type { Alert, AlertKind } from "@spotcheck/core";
import { href, type Params } from "./location.js";

/** A firing alert, with the one that resolved it. */
export interface Incident extends Alert {
  readonly resolved: Alert | undefined;
}

export const KIND_NAMES: Record<AlertKind, string> = {
  "low-score": "Low score",
  regression: "Regression",
  "judge-failing": "Judge failing",
  "queue-stalled": "Queue stalled",
  "scores-stopped": "Scores stopped",
  "budget-exhausted": "Budget used up",
};

type Subject = Partial<Record<"tenantId" | "agentName" | "judge" | "version", string | undefined>>;

/** An alert that names no tenant, agent or judge concerns them all. */
export function concerns(alert: Alert, subject: Subject): boolean {
  return (["tenantId", "agentName", "judge", "version"] as const).every(
    (field) => !alert[field] || !subject[field] || alert[field] === subject[field],
  );
}

/** Newest first. */
export function incidentsOf(alerts: readonly Alert[], subject: Subject): Incident[] {
  const inState = (state: Alert["state"]): Map<string, Alert> =>
    new Map(alerts.filter((one) => one.state === state).map((one) => [one.incidentId, one]));
  const resolutions = inState("resolved");
  return [...inState("firing").values()]
    .filter((alert) => concerns(alert, subject))
    .map((alert) => ({ ...alert, resolved: resolutions.get(alert.incidentId) }))
    .sort((a, b) => b.at - a.at);
}

/** The runs behind an incident: from the window that set it off, until it ended. */
export function alertHref(incident: Incident, windowMs: number): string | undefined {
  const { kind, tenantId, agentName, judge, at, resolved } = incident;
  if (kind === "queue-stalled" || kind === "budget-exhausted") return undefined;
  const subject: Params = {
    tenantId: tenantId ?? "",
    agentName: agentName ?? "",
    judge: judge ?? "",
  };
  if (kind === "scores-stopped") return href("runs", { ...subject, status: "any", window: "all" });
  return href("runs", {
    ...subject,
    status: kind === "judge-failing" ? "failed" : undefined,
    from: new Date(at - windowMs).toISOString(),
    to: resolved && new Date(resolved.at).toISOString(),
  });
}
