import {
  type EvaluationInputs,
  type Judge,
  type JudgeContext,
  JudgeError,
  ModelError,
  type Verdict,
} from "@spotcheck/core";

export type Vote = Verdict & { judge: string; model?: string };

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
  const vote = skip === undefined ? verdict : { skip: String(skip) };
  return { judge: name, ...(model && { model: `${model.provider}:${model.modelId}` }), ...vote };
}

/** Whether neither waiting nor another attempt can help. */
function isFinal(error: unknown): boolean {
  if (error instanceof JudgeError) return !error.retryable;
  return error instanceof ModelError && ["bad-request", "prompt-too-long"].includes(error.kind);
}

/** Asks the members side by side, and gives every vote or an error, never some of the votes. */
export function pollOf(
  members: readonly Judge[],
): (inputs: EvaluationInputs, context: JudgeContext) => Promise<Vote[]> {
  // A job may be postponed many times while one model is paused. Members that failed last time
  // are therefore asked first, so that the others are not paid for votes that would be thrown away.
  const failing = new Set<Judge>();

  return async (inputs, context) => {
    const votes = new Map<Judge, Vote>();

    async function ask(member: Judge): Promise<void> {
      try {
        votes.set(member, voteOf(member, await member.evaluate(inputs, context)));
        failing.delete(member);
      } catch (error) {
        failing.add(member);
        throw error;
      }
    }

    for (const round of [[...failing], members.filter((member) => !failing.has(member))]) {
      // All settle before any error is thrown, so that no call outlives its job.
      const settled = await Promise.allSettled(round.map(ask));
      const errors = settled.flatMap((each) => (each.status === "rejected" ? [each.reason] : []));
      if (errors.length > 0) throw errors.find(isFinal) ?? errors[0];
    }
    return members.flatMap((member) => votes.get(member) ?? []);
  };
}
