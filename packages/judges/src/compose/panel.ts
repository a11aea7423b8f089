import {
  defineJudge,
  type Judge,
  JudgeError,
  type JudgeModel,
  llmJudge,
  ModelError,
  type Rubric,
  type Verdict,
} from "@spotcheck/core";
import { z } from "zod";
import { badSettings, fingerprint, type JudgeOptions, parseSettings } from "../settings.js";

export type PanelOptions = JudgeOptions & {
  /** How the members' scores become one. Default: `"mean"`. */
  combine?: "mean" | "median" | "min" | undefined;
} & (
    | { /** At least two. */ judges: readonly Judge[] }
    | {
        /** At least two, which each judge by `rubric`. */ models: readonly JudgeModel[];
        rubric: Rubric;
      }
  );

const optionsSchema = z.strictObject({
  name: z.string().default("panel"),
  combine: z.enum(["mean", "median", "min"]).default("mean"),
  judges: z.array(z.custom<Judge>()).optional(),
  models: z.array(z.custom<JudgeModel>()).optional(),
  rubric: z.custom<Rubric>().optional(),
});

const mean = (scores: number[]): number => scores.reduce((a, b) => a + b) / scores.length;

/** Each takes the scores in ascending order. */
const COMBINE = {
  mean,
  median: (scores: number[]): number =>
    mean(scores.slice(Math.floor((scores.length - 1) / 2), Math.floor(scores.length / 2) + 1)),
  min: (scores: number[]): number => Math.min(...scores),
};

function membersOf({ name, judges, models, rubric }: z.output<typeof optionsSchema>): Judge[] {
  const members =
    judges?.map((judge) => defineJudge(judge)) ??
    (rubric && models?.map((model) => llmJudge({ name, model, rubric })));
  if (!members || members.length < 2 || (judges && (models || rubric))) {
    throw badSettings(name, "give either two or more judges, or a rubric and two or more models");
  }
  if (members.some(({ sampleRate }) => sampleRate !== undefined)) {
    throw badSettings(name, "a member has a sampleRate. Put limit() around the panel instead");
  }
  return members;
}

type Vote = Verdict & { judge: string; model?: string };

function voteOf({ name, models: [model] = [] }: Judge, verdict: Verdict): Vote {
  const { skip, score } = (verdict ?? {}) as { skip?: unknown; score?: unknown };
  const valid =
    skip === undefined
      ? typeof score === "number" && score >= 0 && score <= 100
      : typeof skip === "string" && score === undefined;
  if (!valid) {
    const message = `The panel's member "${name}" gave neither a score from 0 to 100 nor a skip.`;
    throw new JudgeError("invalid-verdict", message);
  }
  return { judge: name, ...(model && { model: `${model.provider}:${model.modelId}` }), ...verdict };
}

/** Waits for every member, so that no call outlives the job, and then needs them all. */
async function allVotes(pending: Promise<Vote>[]): Promise<Vote[]> {
  const settled = await Promise.allSettled(pending);
  const errors = settled.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
  // A failure that no wait can mend comes first, so that the other members are not paid again.
  const final = errors.find(
    (error) =>
      (error instanceof JudgeError && !error.retryable) ||
      (error instanceof ModelError && ["bad-request", "prompt-too-long"].includes(error.kind)),
  );
  if (final) throw final;
  return Promise.all(pending);
}

/** Several judges, or several models on one rubric, as one judge that reports their spread. */
export function panel(options: PanelOptions): Judge {
  const settings = parseSettings("panel", optionsSchema, options);
  const { name, combine } = settings;
  const members = membersOf(settings);
  return defineJudge({
    name,
    version: fingerprint([combine, members.map((each) => [each.name, each.version ?? "1"]).sort()]),
    description: `The ${combine} of a panel of ${members.length}`,
    models: [...new Set(members.flatMap(({ models = [] }) => models))],
    async evaluate(inputs, context) {
      const votes = await allVotes(
        members.map(async (member) => voteOf(member, await member.evaluate(inputs, context))),
      );
      const scored = votes.filter((vote) => "score" in vote).sort((a, b) => a.score - b.score);
      const [lowest] = scored;
      if (!lowest) {
        const reasons = new Set(votes.flatMap((vote) => ("skip" in vote ? vote.skip : [])));
        return { skip: [...reasons].join(" ") };
      }
      const scores = scored.map(({ score }) => score);
      const spread = Math.max(...scores) - lowest.score;
      return {
        score: COMBINE[combine](scores),
        label: spread === 0 ? "agreed" : "split",
        reason: `Scores: ${scores.join(", ")}. ${lowest.reason ?? ""}`.trim(),
        details: { spread, votes },
      };
    },
  });
}
