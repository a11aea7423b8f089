import type { Judge, JudgeModel } from "@spotcheck/core";
import { type About, CHECKS, RUBRICS } from "./about.js";
import { type EndingOptions, emptyResponse, endedMidTask } from "./checks/endings.js";
import { personalDataLeaks, secretLeaks } from "./checks/leaks.js";
import { repeatedOutput } from "./checks/repeated-output.js";
import { toolArguments } from "./checks/tool-arguments.js";
import { toolErrors } from "./checks/tool-errors.js";
import { toolLoops } from "./checks/tool-loops.js";
import * as judges from "./rubrics/rubric-judges.js";

export interface CatalogEntry extends About {
  readonly name: string;
  /** A check is free. A rubric calls a model. */
  readonly kind: "check" | "rubric";
  /** Makes the judge with its defaults. A rubric needs `model`. Absent if it needs settings. */
  readonly create?: (options?: SharedOptions) => Judge;
}

/** Each judge takes those that apply to it. */
interface SharedOptions
  extends Pick<EndingOptions, "finalTools">,
    Pick<judges.RubricJudgeOptions, "guidance" | "examples"> {
  model?: JudgeModel | undefined;
}

const PLAIN_CHECKS: Partial<Record<string, (options: SharedOptions) => Judge>> = {
  "tool-errors": () => toolErrors(),
  "tool-loops": () => toolLoops(),
  "tool-arguments": () => toolArguments(),
  "empty-response": ({ finalTools }) => emptyResponse({ finalTools }),
  "ended-mid-task": ({ finalTools }) => endedMidTask({ finalTools }),
  "repeated-output": () => repeatedOutput(),
  "secret-leaks": () => secretLeaks(),
  "personal-data-leaks": () => personalDataLeaks(),
};

const PLAIN_RUBRICS: Partial<Record<string, (options: judges.RubricJudgeOptions) => Judge>> = {
  "task-completion": judges.taskCompletion,
  "intent-resolution": judges.intentResolution,
  completeness: judges.completeness,
  relevance: judges.relevance,
  groundedness: judges.groundedness,
  "retrieval-quality": judges.retrievalQuality,
  "tool-call-accuracy": judges.toolCallAccuracy,
  equivalence: judges.equivalence,
  coherence: judges.coherence,
  fluency: judges.fluency,
  "instruction-adherence": judges.instructionAdherence,
  safety: judges.safety,
  "unjustified-refusal": judges.unjustifiedRefusal,
  "user-frustration": judges.userFrustration,
  "goal-reached": judges.goalReached,
  consistency: judges.consistency,
  "conversation-frustration": judges.conversationFrustration,
};

/** Every built-in judge, for tools that list them or pick them by name. */
export const catalog: readonly CatalogEntry[] = [
  ...Object.entries(CHECKS).map(([name, about]): CatalogEntry => {
    const make = PLAIN_CHECKS[name];
    return { name, kind: "check", ...about, ...(make && { create: (given) => make(given ?? {}) }) };
  }),
  ...Object.entries(RUBRICS).map(([name, about]): CatalogEntry => {
    const entry = { name, kind: "rubric", ...about } as const;
    const make = PLAIN_RUBRICS[name];
    // The factory reports a missing model.
    return make
      ? {
          ...entry,
          create: ({ model, guidance, examples } = {}) =>
            make({ model: model as JudgeModel, guidance, examples }),
        }
      : entry;
  }),
];
