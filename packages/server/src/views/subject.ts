import type { Alert } from "@spotcheck/core";

const FIELDS = ["tenantId", "agentName", "judge", "version"] as const;

export type Subject = Partial<Record<(typeof FIELDS)[number], string | undefined>>;

export function subjectOf(alert: Alert): Subject {
  return Object.fromEntries(FIELDS.map((field) => [field, alert[field] ?? undefined]));
}

/** An alert that names no tenant, agent or judge concerns them all. */
export function concerns(alert: Alert, subject: Subject): boolean {
  return FIELDS.every(
    (field) => !alert[field] || !subject[field] || alert[field] === subject[field],
  );
}
