import type { BudgetUse } from "../../../contracts/budget-use.js";
import { MINUTE_MS } from "../../../contracts/clock.js";
import { quote } from "../../wording.js";
import {
  type Monitor,
  NO_SUBJECT,
  resolveAll,
  type Step,
  type Sweep,
  type Watch,
} from "../monitor.js";

/** A rolling budget frees a little and fills again, which is still the same incident. */
const RESOLVE_AFTER_MS = 15 * MINUTE_MS;

interface Exhaustion {
  readonly lastAt: number;
}

function ceilingOf({ unit, limit, period }: BudgetUse): string {
  return `${unit === "usd" ? `$${limit}` : `${limit} tokens`} ${period === "hour" ? "an hour" : "a day"}`;
}

function checkBudget(watch: Watch<Exhaustion>, { now, options, budgets }: Sweep): Step<Exhaustion> {
  const { tenantId } = watch.subject;
  const name = tenantId === null ? "The overall budget" : `The budget of tenant ${quote(tenantId)}`;
  const spent = budgets.find((use) => use.exhausted && use.tenantId === tenantId);
  if (!spent) {
    if (now - watch.data.lastAt < RESOLVE_AFTER_MS) return { data: watch.data, findings: [] };
    return { data: undefined, findings: resolveAll(watch, `${name} has room again.`) };
  }
  const data = { lastAt: now };
  if (watch.incidents["budget-exhausted"] || !options.healthAlerts) return { data, findings: [] };
  const message = `${name}, ${ceilingOf(spent)}, is used up. Jobs that call a model wait until it has room.`;
  const figures = { limit: spent.limit, used: spent.used };
  return { data, findings: [{ kind: "budget-exhausted", state: "firing", message, figures }] };
}

/** Raises `budget-exhausted`, once for all of a tenant's ceilings. */
export const budgetMonitor: Monitor<Exhaustion> = {
  name: "budget",
  initial: { lastAt: 0 },
  subjects: ({ budgets }) =>
    budgets
      .filter(({ exhausted }) => exhausted)
      .map(({ tenantId }) => ({ ...NO_SUBJECT, tenantId })),
  sweep: checkBudget,
};
