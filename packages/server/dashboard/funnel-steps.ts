import type { Status, SummaryRow } from "@spotcheck/core";

const BEFORE_SAMPLING = /^(disabled|filtered|not-sampled)/;
const FAULTS = /^(invalid|dropped)/;

const REASONS = new Map([
  ["disabled", "Spotcheck was off"],
  ["filtered:agent", "Agent not in agentNames"],
  ["filtered:status", "Failed or aborted run"],
  ["filtered:nested", "Part of another run"],
  ["filtered:judge", "Set off by a judge"],
  ["not-sampled", "Not in the sample"],
  ["duplicate", "Duplicate"],
  ["capped", "Over the hourly cap"],
  ["capped:paced", "Thinned to fit the cap"],
  ["invalid", "Invalid run"],
  ["dropped:buffer-full", "Dropped: buffer full"],
  ["dropped:redactor", "Dropped: redactor threw"],
  ["dropped:store-down", "Dropped: store down"],
  ["dropped:refused", "Dropped: store refused it"],
  ["dropped:closed", "Dropped: instance closed"],
]);

export interface Loss {
  readonly name: string;
  readonly count: number;
  readonly isFault: boolean;
  /** The filter under which the Runs page lists these. */
  readonly status?: string;
}

export interface Step {
  readonly name: string;
  readonly count: number;
  readonly unit: string;
  /** Of everything observed, from 0 to 1. */
  readonly share: number;
  /** What did not reach the next step. */
  readonly losses: readonly Loss[];
}

export function sum<Item>(items: readonly Item[], pick: (item: Item) => number): number {
  return items.reduce((total, item) => total + pick(item), 0);
}

export function funnelSteps(status: Status, rows: readonly SummaryRow[], judge?: string): Step[] {
  const queue = status.queue.filter((row) => row.judge === (judge ?? row.judge));
  const waiting = sum(queue, (row) => row.due + row.leased + row.delayed + row.held);
  const { admitted = 0, ...lost } = status.counts;
  const losses = (isBeforeSampling: boolean): Loss[] =>
    Object.entries(lost)
      .filter(([reason]) => BEFORE_SAMPLING.test(reason) === isBeforeSampling)
      .map(([reason, count]) => ({
        name: REASONS.get(reason) ?? reason,
        count,
        isFault: FAULTS.test(reason),
      }));
  const [unsampled, unadmitted] = [losses(true), losses(false)];
  const unscored = [
    {
      name: "Judge did not apply",
      count: sum(rows, (row) => row.skipped),
      isFault: false,
      status: "skipped",
    },
    {
      name: "Judge failed",
      count: sum(rows, (row) => row.failed),
      isFault: true,
      status: "failed",
    },
    { name: "Waiting for a judge", count: waiting, isFault: false },
  ].filter(({ count }) => count > 0);

  const total = (some: readonly Loss[]): number => sum(some, ({ count }) => count);
  const sampled = admitted + total(unadmitted);
  const observed = sampled + total(unsampled);
  const share = (runs: number): number => (observed > 0 ? runs / observed : 0);
  // A run has a result for each judge, so the last bar is the scored part of the one before.
  const scored = sum(rows, (row) => row.scored);
  const scoredShare = scored > 0 ? (share(admitted) * scored) / (scored + total(unscored)) : 0;
  return [
    { name: "Observed", count: observed, unit: "run", share: share(observed), losses: unsampled },
    { name: "Sampled", count: sampled, unit: "run", share: share(sampled), losses: unadmitted },
    { name: "Admitted", count: admitted, unit: "run", share: share(admitted), losses: unscored },
    { name: "Scored", count: scored, unit: "result", share: scoredShare, losses: [] },
  ];
}
