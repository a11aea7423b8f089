import type { JsonObject } from "../../contracts/json.js";
import type { JudgeContext } from "../../contracts/judge/judge.js";
import { JudgeError } from "../../contracts/judge/judge-error.js";
import type { JudgeModel } from "../../contracts/judge/model.js";
import { ModelError } from "../../contracts/judge/model-error.js";
import type { Block, Fitted } from "./fit.js";
import { type Choice, readReply } from "./read-reply.js";
import { MIN_TRANSCRIPT_CHARS, render } from "./render-run.js";

/** The part of a request that is the same for every run. */
export interface Question {
  readonly system: string;
  readonly schema: JsonObject;
  readonly labels: readonly string[];
  readonly maxPromptChars: number;
}

export type Answer = Choice & { readonly clipped?: Fitted["clipped"] | undefined };

/** `generate` adds a line to the system prompt. */
const MARKER_CHARS = 100;
const MAX_SHRINKS = 3;

export function transcriptRoom(
  model: JudgeModel,
  { system, maxPromptChars }: Pick<Question, "system" | "maxPromptChars">,
): number {
  const limit = Math.min(maxPromptChars, model.maxPromptChars ?? maxPromptChars);
  return Math.floor(limit) - system.length - MARKER_CHARS;
}

/** A replay-only cache holds only the prompt that fitted, so a miss has to retrace the halving. */
function smallerMayDo(error: unknown): boolean {
  if (error instanceof JudgeError) return error.code === "cache-miss";
  return error instanceof ModelError && error.code === "prompt-too-long";
}

/** One model's verdict. Characters only estimate tokens, so a prompt that is refused is halved. */
export async function ask(
  model: JudgeModel,
  question: Question,
  blocks: readonly Block[],
  context: JudgeContext,
): Promise<Answer> {
  const { system, schema, labels } = question;
  let room = transcriptRoom(model, question);
  for (let shrinks = 0; ; shrinks++) {
    const { prompt, stableChars, clipped } = render(blocks, room);
    try {
      const reply = await context.generate(model, { system, prompt, schema, stableChars });
      return { ...readReply(reply, { model, labels, transcript: prompt }), clipped };
    } catch (error) {
      const canShrink = shrinks < MAX_SHRINKS && prompt.length > MIN_TRANSCRIPT_CHARS;
      if (!canShrink || !smallerMayDo(error)) throw error;
      room = Math.max(MIN_TRANSCRIPT_CHARS, Math.floor(prompt.length / 2));
    }
  }
}
