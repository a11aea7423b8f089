/** How much of one ceiling is used. */
export interface BudgetUse {
  /** Null for the budget of all tenants together. */
  readonly tenantId: string | null;
  readonly unit: "usd" | "tokens";
  readonly period: "hour" | "day";
  readonly limit: number;
  /** Spent in the period, or reserved by calls in flight. */
  readonly used: number;
  /** True while calls are being turned away by this ceiling. */
  readonly exhausted: boolean;
}
