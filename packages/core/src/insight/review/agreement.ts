import { z } from "zod";
import { parseArgument } from "../../contracts/arguments.js";
import type { Agreement, Disagreement } from "../../contracts/review.js";
import { DEFAULT_TENANT, type RunRef } from "../../contracts/run.js";
import { cohensKappa } from "../statistics/kappa.js";

/** A judge's score and the label of one run, both from 0 to 100. */
export interface LabelledScore extends RunRef {
  readonly score: number;
  readonly label: number;
}

export const scoreSchema: z.ZodNumber = z.number("must be a number from 0 to 100").min(0).max(100);

const argumentsSchema = z.lazy(() =>
  z.object({
    pairs: z.array(z.object({ score: scoreSchema, label: scoreSchema })),
    passScore: scoreSchema,
  }),
);

/** How well one judge matches the labels. A score or label of at least `passScore` is a pass. */
export function agreement(
  pairs: readonly LabelledScore[],
  { passScore }: { passScore: number },
): Agreement {
  parseArgument(argumentsSchema, { pairs, passScore });
  return agreementOf(
    pairs.map((pair) => ({
      ...pair,
      passed: pair.score >= passScore,
      deserved: pair.label >= passScore,
    })),
  );
}

/** `passed` is by the judge, and `deserved` by the labels. */
export function agreementOf(
  pairs: readonly (LabelledScore & { readonly passed: boolean; readonly deserved: boolean })[],
): Agreement {
  const disagreements: Disagreement[] = [];
  let bothPass = 0;
  for (const { tenantId = DEFAULT_TENANT, runId, score, label, passed, deserved } of pairs) {
    if (passed === deserved) bothPass += Number(passed);
    else
      disagreements.push({
        tenantId,
        runId,
        kind: passed ? "false-pass" : "false-fail",
        score,
        label,
      });
  }

  const n = pairs.length;
  const agreed = n - disagreements.length;
  const falsePasses = disagreements.filter(({ kind }) => kind === "false-pass").length;
  const falseFails = disagreements.length - falsePasses;
  const cohen = cohensKappa({
    bothPass,
    onlyFirstPasses: falsePasses,
    onlySecondPasses: falseFails,
    bothFail: agreed - bothPass,
  });
  return {
    n,
    agreement: n === 0 ? null : agreed / n,
    kappa: cohen?.kappa ?? null,
    kappaInterval: cohen?.interval ?? null,
    falsePasses,
    falseFails,
    disagreements,
  };
}
