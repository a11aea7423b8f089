import { defineJudge, type Judge, type JudgeModel, type SpotcheckConfig } from "@spotcheck/core";
import { catalog } from "@spotcheck/judges";
import type { JudgeFlags } from "../flags/judge-flags.js";
import { UsageError } from "../usage-error.js";
import { CONFIG_FILE } from "./config-file.js";
import { loadModel } from "./model.js";

/** They cost nothing, need no settings and suit any run. */
export const DEFAULT_CHECKS: readonly string[] = ["tool-errors", "tool-loops", "empty-response"];
export const DEFAULT_RUBRIC = "task-completion";
const ENDING_CHECKS: readonly string[] = ["empty-response", "ended-mid-task"];

function isRubric(name: string): boolean {
  return catalog.some((entry) => entry.name === name && entry.kind === "rubric" && entry.create);
}

function defaultNames(configured: readonly Judge[], hasModel: boolean): readonly string[] {
  const names = configured.length > 0 ? configured.map(({ name }) => name) : DEFAULT_CHECKS;
  return hasModel && !names.some(isRubric) ? [...names, DEFAULT_RUBRIC] : names;
}

function judgeNamed(
  name: string,
  configured: readonly Judge[],
  { model, finalTools }: { model: JudgeModel | undefined } & Pick<JudgeFlags, "finalTools">,
): Judge {
  const own = configured.find((judge) => judge.name === name);
  if (own && finalTools && ENDING_CHECKS.includes(name)) {
    throw new UsageError(
      `The configuration sets up ${name}. Give it finalTools there, or add --no-config.`,
    );
  }
  if (own && model && isRubric(name)) {
    // Building it anew would drop its rate and its limits, and spend more than was set up.
    throw new UsageError(
      `The configuration sets up ${name} with a model of its own. Change it there, or add --no-config.`,
    );
  }
  if (own) return own;
  const entry = catalog.find((candidate) => candidate.name === name);
  if (!entry) {
    const names = [...configured, ...catalog.filter(({ create }) => create)].map((one) => one.name);
    throw new UsageError(
      `There is no judge "${name}". Choose from ${[...new Set(names)].join(", ")}.`,
    );
  }
  if (!entry.create) throw new UsageError(`${name} needs settings. Add it to ${CONFIG_FILE}.`);
  if (entry.kind === "rubric" && !model) {
    throw new UsageError(`${name} needs a model. Add one, as in --model ollama:qwen3.`);
  }
  return entry.create({ model, finalTools });
}

export function usesModel(judges: readonly Judge[] = []): boolean {
  return judges.some(({ models }) => models && models.length > 0);
}

/** `--judge` picks from the configuration, then the catalog. `--model` serves the catalog's rubrics. */
export async function chooseJudges(flags: JudgeFlags, config: SpotcheckConfig): Promise<Judge[]> {
  const configured = config.judges?.map(defineJudge) ?? [];
  const model = flags.model === undefined ? undefined : await loadModel(flags.model);
  const { finalTools } = flags;
  if (!model && !flags.judge && !finalTools && configured.length > 0) return configured;
  const names = flags.judge ?? defaultNames(configured, model !== undefined);
  const judges = names.map((name) => judgeNamed(name, configured, { model, finalTools }));
  if (finalTools && !names.some((name) => ENDING_CHECKS.includes(name))) {
    throw new UsageError(
      `None of the judges would use --final-tools. It is for ${ENDING_CHECKS.join(" and ")}.`,
    );
  }
  if (model && !names.some(isRubric)) {
    throw new UsageError(
      `None of the judges would use --model. Add a rubric such as ${DEFAULT_RUBRIC} to --judge, or leave --model out.`,
    );
  }
  return judges;
}
