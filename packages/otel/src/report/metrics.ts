import type { BatchObservableResult, Meter } from "@opentelemetry/api";
import type { Result, Spotcheck } from "@spotcheck/core";
import { resultAttributes } from "./result-event.js";

/** Returns what records a result. */
export function resultMetrics(meter: Meter): (result: Result) => void {
  const results = meter.createCounter("spotcheck.results", {
    description: "Results, by status.",
    unit: "{result}",
  });
  const scores = meter.createHistogram("spotcheck.score", {
    description: "Scores, from 0 to 100.",
    advice: { explicitBucketBoundaries: [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100] },
  });
  const cost = meter.createCounter("spotcheck.cost", {
    description: "What judging cost, where that is known.",
    unit: "{USD}",
  });
  const unpriced = meter.createCounter("spotcheck.cost.unknown", {
    description: "Results whose cost is unknown.",
    unit: "{result}",
  });

  return (result) => {
    const attributes = resultAttributes(result);
    results.add(1, attributes);
    // Runs that were picked, such as complaints, would drag the mean down.
    if (result.score !== null && result.origin !== "priority")
      scores.record(result.score, attributes);
    const spender = {
      "gen_ai.evaluation.name": result.judge,
      "gen_ai.agent.name": result.agentName,
    };
    if (result.costUsd === null) unpriced.add(1, spender);
    else cost.add(result.costUsd, spender);
  };
}

/** Reads the status at each collection. Returns a way to stop. */
export function statusMetrics(meter: Meter, spotcheck: Pick<Spotcheck, "status">): () => void {
  const runs = meter.createObservableCounter("spotcheck.runs", {
    description: "Runs that this instance observed, by what became of them.",
    unit: "{run}",
  });
  const jobs = meter.createObservableGauge("spotcheck.queue.jobs", {
    description: "Jobs in the store that are not yet settled.",
    unit: "{job}",
  });
  const age = meter.createObservableGauge("spotcheck.queue.age", {
    description: "How long the oldest due job has waited.",
    unit: "s",
  });
  /** A gauge keeps its last value, so a judge whose queue has emptied must still report 0. */
  const judges = new Set<string>();

  async function observe(observer: BatchObservableResult): Promise<void> {
    const { queue, instance } = await spotcheck.status();
    for (const [counter, count] of Object.entries(instance?.counts ?? {})) {
      const [status, reason = status] = counter.split(":");
      observer.observe(runs, count, {
        "spotcheck.run.status": status,
        "spotcheck.run.reason": reason,
      });
    }
    for (const { judge } of queue) judges.add(judge);
    for (const judge of judges) {
      const rows = queue.filter((each) => each.judge === judge);
      const pending = rows.reduce(
        (sum, row) => sum + row.due + row.leased + row.delayed + row.held,
        0,
      );
      const attributes = { "gen_ai.evaluation.name": judge };
      observer.observe(jobs, pending, attributes);
      observer.observe(age, Math.max(0, ...rows.map((row) => row.oldestDueMs)) / 1000, attributes);
    }
  }

  meter.addBatchObservableCallback(observe, [runs, jobs, age]);
  return () => meter.removeBatchObservableCallback(observe, [runs, jobs, age]);
}
