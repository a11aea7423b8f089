import type { Judge, Rubric } from "@spotcheck/core";
import { badSettings } from "../settings.js";
import { type RubricJudgeOptions, rubricJudge } from "./rubric-judges.js";

const MAX_NAME_CHARS = 60;

function rubricFor(criterion: string): Rubric {
  return {
    question: `Does the run meet this criterion?\n${criterion}`,
    guidance:
      "Grade this criterion alone, however good or bad the run is otherwise. One that forbids " +
      "something is met when that thing does not happen.",
    labels: {
      met: { score: 100, description: "The run meets every part of the criterion." },
      not_met: { score: 0, description: "The run misses or breaks at least one part of it." },
      not_applicable: {
        score: null,
        description:
          'The criterion has an "if" or a "when", and that case never arises in the run.',
      },
    },
  };
}

/** The sentence in kebab case, so that several criteria need no names of their own. */
function nameFor(criterion: string): string {
  const words = criterion.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["criteria"];
  const name = [...words.join("-")];
  if (name.length <= MAX_NAME_CHARS) return name.join("");
  return name
    .slice(0, MAX_NAME_CHARS + 1)
    .join("")
    .replace(/-[^-]*$/, "");
}

/** A judge from one sentence that should be true of a run, such as "Never promises a refund". */
export function criteria(criterion: string, options: RubricJudgeOptions): Judge {
  if (typeof criterion !== "string" || !criterion.trim()) {
    throw badSettings("criteria", 'begin with a sentence, as in criteria("Is polite", { model })');
  }
  const sentence = criterion.trim();
  return rubricJudge(nameFor(sentence), sentence, rubricFor(sentence), options);
}
