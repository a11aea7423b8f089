import type { Alert, AlertFilter, Notifier } from "../../contracts/alert.js";
import type { BudgetUse } from "../../contracts/budget-use.js";
import { HOUR_MS, SECOND_MS } from "../../contracts/clock.js";
import type { Runtime } from "../../host/runtime.js";
import { deliverAlerts } from "./delivery/deliver.js";
import { pruneOutbox } from "./delivery/outbox.js";
import { budgetMonitor } from "./health/budget-monitor.js";
import { failureMonitor } from "./health/failure-monitor.js";
import { queueMonitor } from "./health/queue-monitor.js";
import { silenceMonitor } from "./health/silence-monitor.js";
import { listAlerts, pruneHistory } from "./history.js";
import type { Monitor } from "./monitor.js";
import { takeNewResults } from "./new-results.js";
import { acceptRegression } from "./quality/accept-regression.js";
import { shareVersions } from "./quality/judge-versions.js";
import { qualityMonitor } from "./quality/quality-monitor.js";
import { takeTurn } from "./stored.js";
import { sweepMonitor } from "./sweep.js";

/** A little under the 30 seconds between calls, so that a lone process gets every turn. */
const SWEEP_TURN_MS = 25 * SECOND_MS;

const MONITORS: readonly Monitor<unknown>[] = [
  qualityMonitor,
  failureMonitor,
  queueMonitor,
  silenceMonitor,
  budgetMonitor,
];

/** Has no timers and no memory of its own: all its state is in the store. */
export interface Alerting {
  /** Checks the results that no process has checked yet. */
  onScores(): Promise<void>;
  /** The checks that time drives. Unless forced, one process does them for all. */
  sweep(options: { force: boolean }): Promise<void>;
  /** Delivers what is due. Says when to call again, if anything is left. */
  deliver(signal: AbortSignal): Promise<{ retryInMs?: number }>;
  list(filter: AlertFilter): Promise<Alert[]>;
  acceptRegression(incidentId: string): Promise<Alert>;
}

interface Sources {
  readonly notifiers: readonly Notifier[];
  budgets(): Promise<BudgetUse[]>;
}

async function sweep(runtime: Runtime, sources: Sources, force: boolean): Promise<void> {
  const { store, options, judges } = runtime;
  const startedAt = await store.now();
  const versions = await shareVersions(runtime, startedAt);
  if (!force && !(await takeTurn(store, "sweep", startedAt, SWEEP_TURN_MS))) return;

  // A process may have died between settling a result and checking it.
  await takeNewResults(runtime, MONITORS);
  const [queue, budgets] = [await store.queue(), await sources.budgets()];
  const now = await store.now();
  for (const monitor of MONITORS) {
    await sweepMonitor(monitor, { store, options, now, force, judges, queue, budgets, versions });
  }
  await pruneOutbox(runtime, now);
  if (await takeTurn(store, "prune", now, HOUR_MS)) await pruneHistory(store, now);
}

export function createAlerting(runtime: Runtime, sources: Sources): Alerting {
  return {
    onScores: () => takeNewResults(runtime, MONITORS),
    sweep: ({ force }) => sweep(runtime, sources, force),
    deliver: (signal) => deliverAlerts(runtime, sources.notifiers, signal),
    list: (filter) => listAlerts(runtime.store, filter),
    acceptRegression: (incidentId) => acceptRegression(runtime.store, incidentId),
  };
}
