import { defineJudge, type Judge, type Rubric } from "@spotcheck/core";
import { z } from "zod";
import { parseSettings } from "../settings.js";
import { knownKeys, type RubricJudgeOptions, rubricJudge } from "./rubric-judges.js";

export interface ClassifyOptions extends RubricJudgeOptions {
  /** What belongs in each, by name. The model must pick one, so add one for all the rest. */
  categories: Readonly<Record<string, string>>;
}

const SHAPE = 'give two or more, as in { refund: "Asks for money back", other: "Anything else" }';

const optionsSchema = knownKeys.extend({
  categories: z
    .record(z.string(), z.string().trim().min(1, "say what belongs in it"), SHAPE)
    .refine((categories) => Object.keys(categories).length >= 2, SHAPE),
});

function rubricFor(categories: ClassifyOptions["categories"]): Rubric {
  // The scores only satisfy a rubric's rules. Neither the model nor a result ever has them.
  const labels = Object.entries(categories).map(([name, description], index) => [
    name,
    { score: index === 0 ? 100 : 0, description },
  ]);
  return {
    question: "Which category does the run belong to?",
    guidance:
      "The labels are categories, and none is better than another. Go by their descriptions " +
      "alone. Where several fit, pick the one that fits the user's main concern.",
    labels: Object.fromEntries(labels),
  };
}

/** Puts each run in one of your categories, which its other results have as `category.<name>`. */
export function classify(options: ClassifyOptions): Judge {
  const { categories, ...rest } = parseSettings("classify", optionsSchema, options);
  const description = `One of ${Object.keys(categories).join(", ")}`;
  const judge = rubricJudge("classify", description, rubricFor(categories), rest);
  return defineJudge({
    ...judge,
    async evaluate(inputs, context) {
      const verdict = await judge.evaluate(inputs, context);
      return "skip" in verdict ? verdict : { skip: verdict.reason ?? "", category: verdict.label };
    },
  });
}
