import type { OptionsInput } from "@spotcheck/core";
import { Option } from "commander";
import { given, list, rate, wholeNumberFrom } from "./values.js";

export type SamplingFlags = Pick<OptionsInput, "sampleRate" | "maxScoresPerHour" | "runStatuses">;

export function samplingFlags(): Option[] {
  return [
    new Option("--sample-rate <rate>", "fraction of runs to judge, from 0 to 1").argParser(rate),
    new Option("--max-scores-per-hour <n>", "most runs admitted for each tenant").argParser(
      wholeNumberFrom(0),
    ),
    new Option(
      "--run-statuses <list>",
      "of completed, failed and aborted (default: completed)",
    ).argParser(list),
  ].map((option) => option.helpGroup("Limits:"));
}

export function withSampling(
  options: OptionsInput | undefined,
  flags: SamplingFlags,
): OptionsInput {
  const { sampleRate, maxScoresPerHour, runStatuses } = flags;
  return given({ ...options, ...given({ sampleRate, maxScoresPerHour, runStatuses }) });
}
