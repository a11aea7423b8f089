import { z } from "zod";
import { parseArgument } from "../../contracts/arguments.js";
import type { Calibration, CalibrationFilter, PassRate } from "../../contracts/review.js";
import type { ReviewCapability } from "../../contracts/store/capabilities.js";
import type { Runtime } from "../../host/runtime.js";
import { select } from "../results/query.js";
import { type Checked, predictionPowered } from "../statistics/prediction-powered.js";
import { type Estimate, ScoreTally } from "../statistics/score-tally.js";
import { groupOrder } from "../summary/grouping.js";
import { agreement, type LabelledScore, scoreSchema } from "./agreement.js";
import { meanLabels } from "./labels.js";
import { forEachLatestScore, runKeyOf, type ScoredResult } from "./scored-runs.js";

const MIN_RANDOM_LABELS = 10;

const passSchema = z.object({ passScore: scoreSchema });

/** What is gathered for one judge version. */
interface Findings {
  readonly judge: string;
  readonly version: string;
  readonly passes: ScoreTally;
  readonly labelled: LabelledScore[];
  readonly random: Checked[];
}

function passRate({ mean, interval }: Estimate): PassRate {
  return { rate: mean, interval };
}

function calibration(findings: Findings, passScore: number): Calibration[] {
  const { judge, version, passes, labelled, random } = findings;
  const raw = passes.estimate();
  if (!raw) return [];
  const corrected = random.length >= MIN_RANDOM_LABELS ? predictionPowered(raw, random) : null;
  return [
    {
      judge,
      version,
      ...agreement(labelled, { passScore }),
      scored: passes.count,
      raw: passRate(raw),
      randomLabels: random.length,
      corrected: corrected && passRate(corrected),
    },
  ];
}

/** Takes superseded results too, so that a re-judge leaves the old version there to compare with. */
export async function calibrate(
  { store, options }: Runtime,
  review: ReviewCapability,
  { passScore = options.lowScoreThreshold, includeSuperseded = true, ...filter }: CalibrationFilter,
): Promise<Calibration[]> {
  parseArgument(passSchema, { passScore });
  const selection = await select(store, { ...filter, includeSuperseded });
  const labels = await review.labels({ tenantId: selection.tenantId });
  const anyLabels = meanLabels(labels);
  const randomLabels = meanLabels(labels.filter(({ random }) => random));
  const passOrFail = (score: number): number => (score >= passScore ? 100 : 0);
  const versionKeyOf = ({ judge, version }: ScoredResult): string => `${judge}\0${version}`;

  const versions = new Map<string, Findings>();
  function take(result: ScoredResult): void {
    const { judge, version, tenantId, runId, score, conversationId, inclusionProbability } = result;
    const findings = versions.get(versionKeyOf(result)) ?? {
      judge,
      version,
      passes: new ScoreTally(),
      labelled: [],
      random: [],
    };
    versions.set(versionKeyOf(result), findings);

    const verdict = { tenantId, conversationId, inclusionProbability, score: passOrFail(score) };
    findings.passes.add(verdict);
    const label = anyLabels.get(runKeyOf(result));
    if (label !== undefined) findings.labelled.push({ tenantId, runId, score, label });
    const truth = randomLabels.get(runKeyOf(result));
    if (truth !== undefined) findings.random.push({ ...verdict, label: passOrFail(truth) });
  }

  const keyOf = (result: ScoredResult): string => `${runKeyOf(result)}\0${versionKeyOf(result)}`;
  await forEachLatestScore(store, selection, keyOf, take);
  return [...versions.values()]
    .sort(groupOrder([]))
    .flatMap((findings) => calibration(findings, passScore));
}
