import { defineJudge, type Judge, type RecordedRun } from "@spotcheck/core";
import { z } from "zod";
import { type JudgeOptions, parseSettings } from "../settings.js";

export interface LimitOptions extends JudgeOptions {
  /** Judge only the runs of these agents. */
  agentNames?: readonly string[] | undefined;
  /** Judge only the runs for which this is true. */
  when?: ((run: RecordedRun) => boolean | Promise<boolean>) | undefined;
  /** Judge only this fraction of all runs. It lies inside the main sample. */
  sampleRate?: number | undefined;
}

const RATE = "must be between 0 and 1. For 5%, write 0.05";

const optionsSchema = z.strictObject({
  name: z.string().optional(),
  agentNames: z.array(z.string()).default([]),
  when: z
    .custom<LimitOptions["when"]>((value) => typeof value === "function", "must be a function")
    .optional(),
  sampleRate: z.number(RATE).min(0, RATE).max(1, RATE).optional(),
});

/** The same judge, for fewer runs. The others are skipped, at no cost. */
export function limit(judge: Judge, options: LimitOptions): Judge {
  const { version, description, models, scope, sampleRate: ownRate } = defineJudge(judge);
  const { name, agentNames, when, sampleRate } = parseSettings("limit", optionsSchema, options);
  return defineJudge({
    // Also keeps what `together` knows a rubric by.
    ...judge,
    name: name ?? judge.name,
    version,
    description,
    models,
    scope,
    sampleRate: sampleRate === undefined ? ownRate : Math.min(sampleRate, ownRate ?? 1),
    async evaluate(inputs, context) {
      if (agentNames.length > 0 && !agentNames.includes(context.run.agentName)) {
        return { skip: `The judge is limited to ${agentNames.join(", ")}.` };
      }
      if (when && !(await when(context.run))) {
        return { skip: "The run does not meet the judge's condition." };
      }
      return judge.evaluate(inputs, context);
    },
  });
}
