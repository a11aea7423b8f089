import type { Judge } from "@spotcheck/core";
import { z } from "zod";
import { agentTexts } from "../run-parts.js";
import type { JudgeOptions } from "../settings.js";
import { check, passUnless } from "./check.js";

export interface PatternsOptions extends JudgeOptions {
  /** The final answer must match each. A string is looked for exactly as written. */
  required?: readonly (string | RegExp)[] | undefined;
  /** Nothing that the agent wrote to the user may match any. */
  forbidden?: readonly (string | RegExp)[] | undefined;
}

const patternList = z
  .array(z.union([z.string().min(1), z.instanceof(RegExp)], "must be text or a RegExp"))
  .default([]);

/** `search`, unlike `test`, keeps no position from one run to the next. */
function matches(text: string, pattern: string | RegExp): boolean {
  return typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0;
}

const show = (pattern: string | RegExp): string =>
  typeof pattern === "string" ? JSON.stringify(pattern) : String(pattern);

/** Fails a run whose answer lacks a required pattern, or whose text has a forbidden one. */
export function patterns(options: PatternsOptions): Judge {
  return check(options, {
    name: "patterns",
    revision: 2,
    settings: { required: patternList, forbidden: patternList },
    oneOf: ["required", "forbidden"],
    evaluate(run, { required, forbidden }) {
      const texts = agentTexts(run);
      const missing = required.filter((each) => !matches(run.inputs.modelResponse.text, each));
      const found = forbidden.filter((each) => texts.some((text) => matches(text, each)));
      return passUnless(
        [
          ...missing.map((each) => `The answer lacks ${show(each)}.`),
          ...found.map((each) => `The agent's text has ${show(each)}.`),
        ],
        { missing: missing.length, forbidden: found.length },
      );
    },
  });
}
