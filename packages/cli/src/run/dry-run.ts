import type { Estimate, SpotcheckConfig } from "@spotcheck/core";
import type { Entry } from "../input/read-runs.js";
import { count, dollars } from "../output/format.js";
import { print, printJson } from "../output/print.js";
import { table } from "../output/table.js";
import { figure } from "../views/columns.js";
import type { Fates } from "./fates.js";
import { rehearse } from "./rehearsal.js";
import { countsJson, countsLine, explainCounts } from "./report.js";
import { sum } from "./spending.js";

interface Plan {
  readonly judge: string;
  runs: number;
  skipped: number;
  calls: number;
  likelyTokens: number;
  maxTokens: number;
  /** Null when a price is unknown. */
  likelyCostUsd: number | null;
  maxCostUsd: number | null;
}

function emptyPlan(judge: string): Plan {
  return {
    judge,
    runs: 0,
    skipped: 0,
    calls: 0,
    likelyTokens: 0,
    maxTokens: 0,
    likelyCostUsd: 0,
    maxCostUsd: 0,
  };
}

function addEstimate(plan: Plan, { skip, calls }: Estimate): void {
  plan[skip === undefined ? "runs" : "skipped"]++;
  for (const { likely, atMost, likelyCostUsd, maxCostUsd } of calls) {
    plan.calls++;
    plan.likelyTokens += likely.inputTokens + likely.outputTokens;
    plan.maxTokens += atMost.inputTokens + atMost.outputTokens;
    plan.likelyCostUsd = sum(plan.likelyCostUsd, likelyCostUsd);
    plan.maxCostUsd = sum(plan.maxCostUsd, maxCostUsd);
  }
}

function printPlans(plans: readonly Plan[]): void {
  const total = (key: "likelyCostUsd" | "maxCostUsd"): string =>
    dollars(plans.map((plan) => plan[key]).reduce(sum, 0));
  print(
    table(plans, [
      { title: "Judge", cell: (plan) => plan.judge },
      figure("Runs", (plan) => count(plan.runs)),
      figure("Skipped", (plan) => count(plan.skipped)),
      figure("Model calls", (plan) => count(plan.calls)),
      figure("Likely tokens", (plan) => count(plan.likelyTokens)),
      figure("Likely cost", (plan) => dollars(plan.likelyCostUsd)),
      figure("At most", (plan) => dollars(plan.maxCostUsd)),
    ]),
  );
  print(
    `\nLikely cost: ${total("likelyCostUsd")}. At most, with no retries: ${total("maxCostUsd")}.`,
  );
  print("Dry run: no model was called, and nothing was stored.");
}

/** Adds up what the judges would send. */
export function dryRun(
  entries: AsyncIterable<Entry>,
  config: SpotcheckConfig,
  json = false,
): Promise<Fates> {
  return rehearse(entries, config, async ({ spotcheck, subjects, fates }) => {
    const plans = new Map(config.judges?.map(({ name }) => [name, emptyPlan(name)]));
    for await (const { run, isFor } of subjects) {
      for (const estimate of (await spotcheck.estimate(run)).filter(isFor)) {
        const plan = plans.get(estimate.judge);
        if (plan) addEstimate(plan, estimate);
      }
    }

    if (json) printJson({ dryRun: true, ...countsJson(fates.counts), judges: [...plans.values()] });
    else {
      print(`${countsLine(fates.counts)}\n`);
      printPlans([...plans.values()]);
    }
    explainCounts(fates);
    return fates;
  });
}
