import { SpotcheckError } from "../contracts/errors.js";
import type { Judge } from "../contracts/judge/judge.js";
import { checkConfig, checkFit } from "../contracts/options/check-config.js";
import type { Result } from "../contracts/result.js";
import type { RecordedRun } from "../contracts/run.js";
import type { Parts } from "./parts.js";

/** Checks judges that are not the instance's as its own were, such as for a price under a budget. */
export function checkJudges(
  { runtime, runner }: Parts,
  judges: readonly Judge[],
): readonly Judge[] {
  if (judges.length === 0)
    throw new SpotcheckError("invalid-argument", "There is no judge to score with.");
  checkFit(
    { ...runtime.options, enabled: false },
    checkConfig({ judges, prices: runner.settings.prices }),
  );
  return judges;
}

/** Judges a run under the budgets, and stores nothing. */
export function judgeNow(
  { evaluator }: Parts,
  run: RecordedRun,
  judges: readonly Judge[],
): Promise<Result[]> {
  return evaluator.evaluate(run, undefined, { judges, budgeted: true });
}
