import { createHash } from "node:crypto";
import { SpotcheckError } from "../../contracts/errors.js";
import { deepFreeze, withoutUndefined } from "../../contracts/json.js";
import { defineJudge, type Judge, type Verdict } from "../../contracts/judge/judge.js";
import { type JudgeModel, modelName } from "../../contracts/judge/model.js";
import { ask, type Question, transcriptRoom } from "./ask.js";
import { causeOf, decisiveError, isInBatch } from "./fallback.js";
import { instructionsFor, replySchemaFor } from "./instructions.js";
import { DEFAULT_MAX_PROMPT_CHARS, MIN_TRANSCRIPT_CHARS } from "./render-run.js";
import { parseRubric, type Rubric } from "./rubric.js";
import { ANSWER, PART, type Part, type RubricJudge, type SharingContext } from "./sharing.js";
import { TRANSCRIPT_FORMAT, transcriptBlocks } from "./transcript.js";

export interface LlmJudgeOptions {
  name: string;
  model: JudgeModel;
  rubric: Rubric;
  /** Asked when `model` fails, refuses, gives no valid verdict or must wait. */
  fallback?: JudgeModel | undefined;
  /** Longer prompts are clipped. Default: 60,000, or the model's own limit if that is lower. */
  maxPromptChars?: number | undefined;
  /** Judge only this fraction of all runs. It lies inside the main sample. */
  sampleRate?: number | undefined;
  /** `"conversation"` judges all the turns together, once they have ended. Default: `"run"`. */
  scope?: Judge["scope"];
  /** One line on what it measures. Default: the rubric's question. */
  description?: string | undefined;
}

function problemWith(model: JudgeModel, question: Question): string | undefined {
  if (typeof model?.generate !== "function") {
    return 'needs a JudgeModel, such as openaiModel({ model: "gpt-6-luna" })';
  }
  if (!Number.isInteger(question.maxPromptChars)) return "needs maxPromptChars as a whole number";
  const missing = MIN_TRANSCRIPT_CHARS - transcriptRoom(model, question);
  if (missing <= 0) return undefined;
  return (
    `has no room for the run in a prompt to ${modelName(model)}. Shorten the rubric, or raise ` +
    `maxPromptChars or the model's context, by at least ${missing} characters`
  );
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Short, and the same for equal values whatever the order of their keys. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex").slice(0, 12);
}

/** Covers all that shapes a score. `skip` is left out: a bundler would change its source. */
function versionFor({ rubric, question }: Part, models: JudgeModel[], scope = "run"): string {
  const { labels, usesReference = false } = rubric;
  const asked = models.map((model) => [modelName(model), model.settings ?? {}]);
  return digest([TRANSCRIPT_FORMAT, question, labels, usesReference, asked, scope]);
}

/** A judge that has a model choose one of a rubric's labels. Throws on a bad rubric. */
export function llmJudge(options: LlmJudgeOptions): Judge {
  const {
    name,
    model,
    rubric: given,
    fallback,
    maxPromptChars,
    sampleRate,
    scope,
    description,
    ...rest
  } = options;
  const [stray] = Object.keys(rest);
  if (stray !== undefined) {
    const message = `llmJudge has no option "${stray}". Does it belong inside rubric?`;
    throw new SpotcheckError("invalid-config", message);
  }
  const rubric = parseRubric(given, name);
  const question: Question = deepFreeze({
    system: instructionsFor(rubric),
    schema: replySchemaFor(rubric),
    labels: Object.keys(rubric.labels),
    maxPromptChars: maxPromptChars ?? DEFAULT_MAX_PROMPT_CHARS,
  });
  const models = fallback ? [model, fallback] : [model];
  const problem = models.map((each) => problemWith(each, question)).find(Boolean);
  if (problem) throw new SpotcheckError("invalid-config", `The judge "${name}" ${problem}.`);

  const part: Part = { rubric, question, model, evaluate };

  async function evaluate(_inputs: unknown, context: SharingContext): Promise<Verdict> {
    const { run } = context;
    if (rubric.usesReference && !run.reference?.trim()) {
      return { skip: "The run has no reference." };
    }
    const skip = rubric.skip?.(deepFreeze(run));
    if (skip) return { skip };

    let fellBack: { from: string; to: string; cause: string } | undefined;
    let answer = context[ANSWER]?.(part, run);
    if (!answer) {
      const blocks = transcriptBlocks(run, rubric.usesReference ?? false);
      answer = await ask(model, question, blocks, context).catch((first: unknown) => {
        if (!fallback || context.signal.aborted || isInBatch(first)) throw first;
        fellBack = { from: modelName(model), to: modelName(fallback), cause: causeOf(first) };
        return ask(fallback, question, blocks, context).catch((second: unknown) => {
          throw decisiveError(first, second);
        });
      });
    }

    const { label, justification, clipped } = answer;
    const score = rubric.labels[label]?.score ?? null;
    if (score === null) return { skip: `${label}: ${justification}` };
    const details = (clipped || fellBack) && withoutUndefined({ clipped, fallback: fellBack });
    return { score, label, reason: justification, ...(details && { details }) };
  }

  const judge: RubricJudge = {
    name,
    version: versionFor(part, models, scope),
    description: description ?? rubric.question,
    models,
    sampleRate,
    scope,
    evaluate,
    [PART]: part,
  };
  return defineJudge(judge);
}
