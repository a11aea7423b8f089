import { type Judge, JudgeError, type SpotcheckConfig } from "@spotcheck/core";
import { type SamplingFlags, withSampling } from "../flags/sampling-flags.js";
import { usesModel, withGenerate } from "../setup/judges.js";
import { UsageError } from "../usage-error.js";

/** A judge that hides its model would otherwise call it on every run, with no cap. */
function withoutModel(judge: Judge): Judge {
  const generate = async (): Promise<never> => {
    const fix = "List the model in the judge's `models`, and give --sample-rate.";
    throw new JudgeError("judge-threw", `The judge calls a model that it does not declare. ${fix}`);
  };
  return withGenerate(judge, () => generate);
}

/** Free checks take every run. A model needs a sample rate, and is capped. */
export function runConfig(flags: SamplingFlags, config: SpotcheckConfig): SpotcheckConfig {
  const chosen = withSampling(config.options, flags);
  const isFree = !usesModel(config.judges);
  const hasRate = chosen.sampleRate !== undefined;
  if (!isFree && !hasRate) {
    throw new UsageError(
      "A model judge costs time or money, so say how much to judge: --sample-rate 0.1 for a tenth of the runs, or 1 for all. --dry-run estimates the cost.",
    );
  }
  const defaults = isFree ? { sampleRate: 1, maxScoresPerHour: Number.POSITIVE_INFINITY } : {};
  return {
    ...config,
    judges: hasRate ? config.judges : config.judges?.map(withoutModel),
    // A file ends, which is no sign of ill health.
    options: { healthAlerts: false, ...defaults, ...chosen, enabled: true, paceCap: false },
    buffer: undefined,
  };
}
