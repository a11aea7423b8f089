import {
  type Admission,
  type AdmissionStatus,
  type Estimate,
  memoryStore,
  type SpotcheckConfig,
  type Store,
} from "@spotcheck/core";
import type { Entry } from "../input/read-runs.js";
import { count, dollars } from "../output/format.js";
import { print, printJson } from "../output/print.js";
import { table } from "../output/table.js";
import { keyOf, keyText } from "../run-key.js";
import { withInstance } from "../setup/instance.js";
import { figure } from "../views/columns.js";
import { Fates } from "./fates.js";
import { countsJson, countsLine, explainCounts } from "./report.js";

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

function sum(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : a + b;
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

/** Decides admissions as an empty store would, and keeps no run. */
function forgetfulStore(): Store {
  const seen = new Set<string>();
  const slots = new Map<string, number>();
  const decide = ({ run, caps }: Admission): AdmissionStatus => {
    if (seen.has(keyText(keyOf(run)))) return "duplicate";
    if (caps.some(({ key, limit }) => (slots.get(key) ?? 0) >= limit)) return "capped";
    for (const { key } of caps) slots.set(key, (slots.get(key) ?? 0) + 1);
    seen.add(keyText(keyOf(run)));
    return "admitted";
  };
  return Object.assign(memoryStore(), {
    admit: async (all: readonly Admission[]) => all.map(decide),
  });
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

/** Passes the runs through the real gates, and adds up what the judges would send. */
export function dryRun(
  entries: AsyncIterable<Entry>,
  config: SpotcheckConfig,
  json = false,
): Promise<Fates> {
  // An estimate is how one finds out that a price is unknown, so no budget may refuse to start.
  const options = { ...config.options, budget: {} };
  return withInstance(
    { ...config, options, store: forgetfulStore(), worker: false },
    async (spotcheck) => {
      const plans = new Map(config.judges?.map(({ name }) => [name, emptyPlan(name)]));
      const fates = new Fates();
      for await (const run of fates.runsOf(entries)) {
        const decision = await spotcheck.submit(run);
        fates.decide(decision);
        for (const estimate of decision.status === "admitted"
          ? await spotcheck.estimate(run)
          : []) {
          const plan = plans.get(estimate.judge);
          if (plan) addEstimate(plan, estimate);
        }
      }

      if (json)
        printJson({ dryRun: true, ...countsJson(fates.counts), judges: [...plans.values()] });
      else {
        print(`${countsLine(fates.counts)}\n`);
        printPlans([...plans.values()]);
      }
      explainCounts(fates);
      return fates;
    },
  );
}
