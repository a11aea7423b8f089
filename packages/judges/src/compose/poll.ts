import {
  type EvaluationInputs,
  type Judge,
  type JudgeContext,
  JudgeError,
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

/** Asks the members side by side, and gives every vote or an error, never some of the votes. */
export async function poll(
  members: readonly Judge[],
  inputs: EvaluationInputs,
  context: JudgeContext,
): Promise<Vote[]> {
  const pending = members.map(async (member) =>
    voteOf(member, await member.evaluate(inputs, context)),
  );
  // An error that no further attempt can mend comes first, so that the rest are not paid again.
  for (const settled of await Promise.allSettled(pending)) {
    const error = settled.status === "rejected" && settled.reason;
    if (error instanceof JudgeError && !error.retryable) throw error;
  }
  return Promise.all(pending);
}
