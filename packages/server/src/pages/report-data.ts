import type { Alert, Calibration, Filter, Status } from "@spotcheck/core";
import { duration } from "../api/schemas/inputs.js";
import { ifSupported, type RunDetail, readRunDetail } from "../views/run-detail.js";
import { readTrends, type Trends } from "../views/trends.js";
import type { View } from "../views/view.js";

const WORST_RUNS = 10;
/** Enough to find that many runs, however many judges scored each. */
const WORST_RESULTS = 500;
const MAX_ALERTS = 1000;

export interface ReportData {
  readonly createdAt: number;
  readonly filter: Filter;
  readonly trends: Trends;
  readonly status: Status;
  readonly alerts: readonly Alert[];
  readonly calibrations: readonly Calibration[];
  readonly worstRuns: readonly RunDetail[];
}

async function readWorstRuns(view: View, filter: Filter): Promise<RunDetail[]> {
  const { items } = await view.results({ ...filter, order: "worst", limit: WORST_RESULTS });
  const runs = new Map(
    items.map(({ tenantId, runId }) => [JSON.stringify([tenantId, runId]), { tenantId, runId }]),
  );
  const worst = [...runs.values()].slice(0, WORST_RUNS);
  return Promise.all(worst.map((key) => readRunDetail(view, key)));
}

export async function readReportData(view: View, given: Filter): Promise<ReportData> {
  const filter = {
    ...given,
    from: given.from ?? (given.window === undefined ? 0 : undefined),
    // In milliseconds, as trends need it. One that cannot be read is left for core to refuse.
    window: duration.safeParse(given.window).data ?? given.window,
  };
  const { tenantId, agentName, from, to, window } = filter;
  const [trends, status, alerts, calibrations, worstRuns] = await Promise.all([
    readTrends(view, filter),
    view.status({ tenantId, agentName, from, to, window }),
    view.alerts({ tenantId, to, limit: MAX_ALERTS }),
    ifSupported(view.calibrate(filter)),
    readWorstRuns(view, filter),
  ]);
  return {
    createdAt: Date.now(),
    filter,
    trends,
    status,
    alerts,
    calibrations: calibrations ?? [],
    worstRuns,
  };
}
