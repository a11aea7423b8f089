import type { Status } from "@spotcheck/core";
import { count, counted, dollars, duration, time } from "../output/format.js";
import { safeLine } from "../output/safe-text.js";
import { table } from "../output/table.js";
import { figure } from "./columns.js";

type BudgetUse = Status["budgets"][number];

function amount({ unit }: BudgetUse, value: number): string {
  return unit === "usd" ? dollars(value) : counted(value, "token");
}

/** `"$5.00 per day for tenant acme"`. */
export function budgetName(use: BudgetUse): string {
  const owner = use.tenantId === null ? "" : ` for tenant ${use.tenantId}`;
  return `${amount(use, use.limit)} per ${use.period}${owner}`;
}

function queueView({ pending, queue }: Status): string {
  if (pending === 0) return "Queue: empty.";
  return `Queue: ${counted(pending, "job")}.\n${table(queue, [
    { title: "Judge", cell: (row) => row.judge },
    figure("Due", (row) => count(row.due)),
    figure("Running", (row) => count(row.leased)),
    figure("To retry", (row) => count(row.delayed)),
    figure("Held", (row) => count(row.held)),
    figure("Longest wait", (row) => (row.due > 0 ? duration(row.oldestDueMs) : "-")),
  ])}`;
}

/** `"tone, version 2"`. */
function judgeName({ judge, version }: { judge: string; version?: string }): string {
  return version === undefined ? judge : `${judge}, version ${version}`;
}

function workersView({ pending, workers = [], orphaned = [] }: Status): string {
  const running = workers.map(judgeName).join("; ") || "none";
  const lines = orphaned.map(
    (row) => `No running judge will take ${counted(row.jobs, "job")} for ${judgeName(row)}.`,
  );
  if (lines.length > 0) {
    lines.push(
      "They expire after a day. Start `spotcheck worker` with a --config that has the judge.",
    );
  }
  return pending + workers.length > 0
    ? [`Running judges: ${running}.`, ...lines].map(safeLine).join("\n")
    : "";
}

function countsView({ counts }: Status, period: string): string {
  const rows = Object.entries(counts).sort(([, a], [, b]) => b - a);
  const total = rows.reduce((sum, [, runs]) => sum + runs, 0);
  const title = `Observed ${period}: ${counted(total, "run")}.`;
  if (total === 0) return title;
  return `${title}\n${table(rows, [
    { title: "Outcome", cell: ([reason]) => reason },
    figure("Runs", ([, runs]) => count(runs)),
  ])}`;
}

function budgetsView({ budgets }: Status): string {
  if (budgets.length === 0) return "Budgets: none.";
  return table(budgets, [
    { title: "Budget", cell: budgetName },
    figure("Used", (use) => amount(use, use.used)),
    {
      title: "State",
      cell: (use) => (use.exhausted ? "used up" : "open"),
      style: (use) => (use.exhausted ? "red" : undefined),
    },
  ]);
}

export function statusView(status: Status, period: string): string {
  const pauses = status.pauses.map(({ model, until, reason }) =>
    safeLine(`Paused: ${model}, until ${time(until)}. ${reason}`),
  );
  const sections = [
    queueView(status),
    workersView(status),
    countsView(status, period),
    budgetsView(status),
  ];
  return [...sections, ...pauses].filter(Boolean).join("\n\n");
}
