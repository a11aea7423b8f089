import type { JudgeModel, ModelReply, ModelRequest } from "../contracts/judge/model.js";

/** The reply's text, a whole reply, or an error to throw. */
export type ScriptedReply = string | ModelReply | Error;

export type Script =
  | ScriptedReply
  /** One for each call. The last repeats. */
  | readonly ScriptedReply[]
  | ((request: ModelRequest, signal: AbortSignal) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel extends JudgeModel {
  /** Every request so far, in order. */
  readonly requests: readonly ModelRequest[];
}

/** A model for tests, which says what the script says. Text replies report 100 and 10 tokens. */
export function scriptedModel(
  script: Script,
  fields: Partial<Omit<JudgeModel, "generate">> = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    provider: "scripted",
    modelId: "test",
    maxOutputTokens: 100,
    ...fields,
    requests,
    async generate(request, { signal }) {
      signal.throwIfAborted();
      requests.push(request);
      const steps =
        typeof script === "function" ? [await script(request, signal)] : [script].flat();
      const step = steps[Math.min(requests.length, steps.length) - 1];
      if (step === undefined) throw new Error("The script is empty.");
      if (step instanceof Error) throw step;
      if (typeof step !== "string") return step;
      return { text: step, finish: "complete", usage: { inputTokens: 100, outputTokens: 10 } };
    },
  };
}
