import { z } from "zod";
import { parseArgument } from "../../contracts/arguments.js";
import { yieldToHost } from "../../contracts/clock.js";
import { thresholdFor } from "../../contracts/options/overrides.js";
import type { Result } from "../../contracts/result.js";
import type { Calibration, CalibrationFilter, PassRate } from "../../contracts/review.js";
import type { Label, ReviewCapability } from "../../contracts/store/capabilities.js";
import type { Store } from "../../contracts/store/store.js";
import { runKeyOf } from "../../stores/run-key.js";
import type { Policies } from "../fleet/fleet.js";
import { type Selection, scanResults, select } from "../results/query.js";
import { predictionPowered } from "../statistics/prediction-powered.js";
import type { Estimate } from "../statistics/score-tally.js";
import { grouping, groupOrder } from "../summary/grouping.js";
import { type Lens, type Totals, through } from "../summary/totals.js";
import { totalsByGroup } from "../summary/totals-by-group.js";
import { agreementOf, scoreSchema } from "./agreement.js";
import { labelVerdict, meanLabel, peopleAgreement } from "./verdicts.js";

const MIN_RANDOM_LABELS = 10;
const RUNS_A_TURN = 25;
const BY_VERSION = grouping(["version"]);

const passSchema = z.object({ passScore: scoreSchema.optional() });

type Scored = Result & { readonly status: "scored" };

/** A judge's score on a labelled run. */
interface Case {
  readonly result: Scored;
  readonly labels: readonly Label[];
  readonly passScore: number;
}

function passRate({ mean, interval }: Estimate): PassRate {
  return { rate: mean, interval };
}

function calibration(
  { group, scores }: Totals,
  cases: readonly Case[],
  usualPassScore: number,
): Calibration {
  const raw = scores.estimate() as Estimate;
  const decided = cases.map((each) => ({
    ...each,
    passed: each.result.score >= each.passScore,
    verdict: labelVerdict(each.labels, each.passScore),
  }));
  // A split counts as half a pass here. Leaving out the hard runs would bias the rate.
  const random = decided.flatMap(({ result, labels, passed, passScore }) => {
    const drawn = labels.filter((label) => label.random && result.origin !== "priority");
    const label = { pass: 100, split: 50, fail: 0 }[labelVerdict(drawn, passScore)];
    return drawn.length > 0 ? { ...result, score: passed ? 100 : 0, label } : [];
  });
  const corrected = random.length >= MIN_RANDOM_LABELS ? predictionPowered(raw, random) : null;
  const [passScore = usualPassScore, other] = new Set(cases.map((each) => each.passScore));
  return {
    judge: group.judge,
    version: group.version as string,
    passScore: other === undefined ? passScore : null,
    ...agreementOf(
      decided
        .filter(({ verdict }) => verdict !== "split")
        .map(({ result, labels, passed, verdict }) => ({
          ...result,
          label: meanLabel(labels),
          passed,
          deserved: verdict === "pass",
        })),
    ),
    splits: decided
      .filter(({ verdict }) => verdict === "split")
      .map(({ result: { tenantId, runId }, labels }) => ({ tenantId, runId, labels })),
    people: peopleAgreement(cases),
    scored: scores.count,
    raw: passRate(raw),
    randomLabels: random.length,
    corrected: corrected && passRate(corrected),
  };
}

/** The latest score of each judge version on each labelled run, the newest run first. */
async function labelledScores(
  store: Store,
  selection: Selection,
  labels: readonly Label[],
): Promise<Omit<Case, "passScore">[]> {
  const byRun = new Map<string, Label[]>();
  for (const label of labels) {
    byRun.set(runKeyOf(label), [...(byRun.get(runKeyOf(label)) ?? []), label]);
  }
  const latest: Lens = { name: "", keyOf: BY_VERSION.keyOf, scoreOf: ({ score }) => score };
  const found: Omit<Case, "passScore">[] = [];
  for (const [index, own] of [...byRun.values()].entries()) {
    const { tenantId, runId } = own[0] as Label;
    for await (const page of through(
      scanResults(store, { ...selection, tenantId, runId }),
      latest,
    )) {
      found.push(...page.map((result) => ({ result: result as Scored, labels: own })));
    }
    if (index % RUNS_A_TURN === 0) await yieldToHost();
  }
  return found.sort((a, b) => b.result.completedAt - a.result.completedAt);
}

/** Takes superseded results too, so that a re-judge leaves the old version there to compare with. */
export async function calibrate(
  store: Store,
  review: ReviewCapability,
  { optionsFor, thresholds }: Policies,
  { passScore, includeSuperseded = true, ...filter }: CalibrationFilter,
): Promise<Calibration[]> {
  parseArgument(passSchema, { passScore });
  const chosen = await select(store, { ...filter, includeSuperseded });
  const selection = { ...chosen, status: "scored" } as const;
  const { tenantId, runId, agentName = "" } = selection;
  const passScoreOf = (result: Scored): number =>
    passScore ?? thresholdFor(optionsFor(result.judge), result.tenantId, result.agentName);

  const lens: Lens = {
    name: `passes ${JSON.stringify(passScore ?? thresholds)}`,
    keyOf: BY_VERSION.keyOf,
    scoreOf: (result) => (result.score >= passScoreOf(result) ? 100 : 0),
  };
  const table = await totalsByGroup(store, selection, BY_VERSION, { lens });
  const cases = (
    await labelledScores(store, selection, await review.labels({ tenantId, runId }))
  ).map((each) => ({ ...each, passScore: passScoreOf(each.result) }));
  return [...table]
    .map(([key, totals]) =>
      calibration(
        totals,
        cases.filter(({ result }) => BY_VERSION.keyOf(result) === key),
        passScore ?? thresholdFor(optionsFor(totals.group.judge), tenantId, agentName),
      ),
    )
    .sort(groupOrder([]));
}
