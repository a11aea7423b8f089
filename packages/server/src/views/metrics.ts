import type { SummaryRow } from "@spotcheck/core";
import { EVERY_ALERT, type View } from "./view.js";

type Labels = Record<string, string | null | undefined>;
type Sample = readonly [labels: Labels, value: number | null | undefined];

function labelText(labels: Labels): string {
  const pairs = Object.entries(labels).flatMap(([name, value]) =>
    value ? [`${name}="${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`] : [],
  );
  return pairs.length > 0 ? `{${pairs.join(",")}}` : "";
}

/** One metric in Prometheus's text format. A value that is not known has no sample. */
function family(name: string, help: string, samples: readonly Sample[]): string {
  const type = name.endsWith("_total") ? "counter" : "gauge";
  const lines = samples
    .filter(([, value]) => typeof value === "number")
    .map(([labels, value]) => `spotcheck_${name}${labelText(labels)} ${value}\n`);
  return `# HELP spotcheck_${name} ${help}\n# TYPE spotcheck_${name} ${type}\n${lines.join("")}`;
}

function byOutcome(counts: Readonly<Record<string, number>> = {}): Sample[] {
  return Object.entries(counts).map(([outcome, count]) => [{ outcome }, count]);
}

export async function readMetrics(view: View): Promise<string> {
  const [rows, status, alerts] = await Promise.all([
    view.summary(),
    view.status(),
    view.alerts({ active: true, limit: EVERY_ALERT }),
  ]);
  const { queue, counts, pauses, instance } = status;

  const bySeries = (pick: (row: SummaryRow) => Sample[1], more?: Labels): Sample[] =>
    rows.map((row) => [
      {
        tenant: row.tenantId,
        agent: row.agentName,
        judge: row.judge,
        version: row.version,
        ...more,
      },
      pick(row),
    ]);
  const byBudget = (field: "used" | "limit"): Sample[] =>
    status.budgets.map((use) => [
      { tenant: use.tenantId, unit: use.unit, period: use.period },
      use[field],
    ]);

  const mean = bySeries((row) => row.mean);
  const low = bySeries((row) => row.interval?.low);
  const high = bySeries((row) => row.interval?.high);
  const cost = bySeries((row) => row.costUsd);
  const results = (["scored", "skipped", "failed"] as const).flatMap((status) =>
    bySeries((row) => row[status], { status }),
  );
  const jobs = (["due", "leased", "delayed", "held"] as const).flatMap((state) =>
    queue.map((row): Sample => [{ judge: row.judge, state }, row[state]]),
  );
  const waits = queue.map(({ judge, oldestDueMs }): Sample => [{ judge }, oldestDueMs / 1000]);
  const paused = pauses.map(({ model }): Sample => [{ model }, 1]);
  const firing = alerts.map(
    ({ kind, tenantId, agentName, judge, version }): Sample => [
      { kind, tenant: tenantId, agent: agentName, judge, version },
      1,
    ],
  );

  return [
    family("score_mean", "Mean score in the evaluation window, from 0 to 100.", mean),
    family("score_low", "Lower end of the mean's 95% interval.", low),
    family("score_high", "Upper end of the mean's 95% interval.", high),
    family("window_results", "Results in the evaluation window.", results),
    family("window_cost_usd", "Known cost of the results in the evaluation window.", cost),
    family("window_runs", "Runs that any process observed in the window.", byOutcome(counts)),
    family("runs_total", "Runs that this process has observed.", byOutcome(instance?.counts)),
    family("buffered_runs", "Runs in this process's memory.", [[{}, instance?.buffered]]),
    family("pending_jobs", "Jobs not yet settled.", [[{}, status.pending]]),
    family("queue_jobs", "Pending jobs by state.", jobs),
    family("queue_oldest_due_seconds", "How long the oldest due job has waited.", waits),
    family("budget_used", "Spent or reserved under a ceiling.", byBudget("used")),
    family("budget_limit", "A budget's ceiling.", byBudget("limit")),
    family("model_paused", "1 while calls to a model are paused.", paused),
    family("alert_firing", "1 while an alert is firing.", firing),
  ].join("");
}
