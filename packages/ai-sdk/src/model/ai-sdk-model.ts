import {
  type JsonObject,
  type JudgeModel,
  ModelError,
  type ModelReply,
  SpotcheckError,
} from "@spotcheck/core";
import { httpModel } from "@spotcheck/core/adapter";
import {
  type FinishReason,
  generateText,
  type JSONSchema7,
  type LanguageModel,
  LoadAPIKeyError,
  LoadSettingError,
  Output,
} from "ai";
import { describeError } from "./describe-error.js";
import { promptOf, vendorOf } from "./prompt.js";

export interface AiSdkModelOptions {
  /** A provider's model, or a name for the default provider, such as `"google/gemini-3.5-flash"`. */
  model: LanguageModel;
  /** Whose prices apply, and how results name the model. Default: the model's own provider. */
  provider?: string | undefined;
  /** Thinking counts towards it. Default: 4,096. */
  maxOutputTokens?: number | undefined;
  /** Set it for a model with a small context. Longer transcripts are clipped. */
  maxPromptChars?: number | undefined;
  /** The most calls that one process may have open to this model. */
  concurrency?: number | undefined;
  /** Further options of `generateText`, such as `temperature` or `providerOptions`. */
  settings?: JsonObject | undefined;
}

const FINISH: Partial<Record<FinishReason, ModelReply["finish"]>> = {
  length: "truncated",
  "content-filter": "refused",
};

function identify(model: LanguageModel): { provider: string; modelId: string } {
  const { provider, modelId } =
    typeof model === "string" ? { provider: "gateway", modelId: model } : (model ?? {});
  if (typeof provider !== "string" || typeof modelId !== "string") {
    throw new SpotcheckError(
      "invalid-config",
      'aiSdkModel needs a language model, such as { model: google("gemini-3.5-flash") }.',
    );
  }
  const slash = provider === "gateway" ? modelId.indexOf("/") : -1;
  if (slash > 0) return { provider: modelId.slice(0, slash), modelId: modelId.slice(slash + 1) };
  // A provider adds the name of its API, as in "openai.responses".
  return { provider: provider.replace(/\..*/, ""), modelId };
}

/** Any language model of the AI SDK as a judge model. */
export function aiSdkModel(options: AiSdkModelOptions): JudgeModel {
  const { model, settings, maxOutputTokens = 4096, maxPromptChars, concurrency } = options;
  const { provider, modelId } = identify(model);
  const { defaults, cache } = vendorOf(provider, modelId);
  const own = settings?.providerOptions as Record<string, JsonObject> | undefined;
  const providerOptions = {
    ...own,
    ...(defaults && { [provider]: { ...defaults, ...own?.[provider] } }),
  };

  return httpModel({
    provider: options.provider ?? provider,
    modelId,
    maxOutputTokens,
    maxPromptChars,
    concurrency,
    settings,
    cacheLifetimeMs: cache?.lifetimeMs,
    async send(request, abortSignal, points) {
      // Output.object would parse the reply, and throw away one that is cut off or wrapped in text.
      const responseFormat = Promise.resolve({
        type: "json",
        schema: request.schema as JSONSchema7,
      } as const);
      try {
        return await generateText({
          ...settings,
          model,
          ...promptOf(request, points, { [provider]: cache?.mark ?? {} }),
          providerOptions,
          output: { ...Output.text(), responseFormat },
          maxOutputTokens,
          abortSignal,
          maxRetries: 0,
          telemetry: { isEnabled: false },
        });
      } catch (error) {
        // These come before any request, and name the variable to set.
        if (!LoadAPIKeyError.isInstance(error) && !LoadSettingError.isInstance(error)) throw error;
        throw new ModelError("auth", error.message);
      }
    },
    read({ text, finishReason, usage, steps, response }) {
      const { inputTokens, inputTokenDetails } = usage;
      // Some providers make an empty result of any JSON.
      const blank = finishReason === "other" && text === "" && !inputTokens;
      if (finishReason === "error" || blank) return undefined;
      const finish = FINISH[finishReason] ?? "complete";
      // Some compatible servers, such as xAI, count reasoning only in the total.
      const rest = Number(steps[0]?.usage.raw?.total_tokens) - Number(inputTokens);
      const outputTokens = rest > (usage.outputTokens ?? 0) ? rest : usage.outputTokens;
      return {
        text,
        finish,
        usage: { inputTokens, outputTokens, ...inputTokenDetails },
        // The gateway puts the provider before the name.
        modelId: response.modelId === `${provider}/${modelId}` ? modelId : response.modelId,
      };
    },
    describe: describeError,
  });
}
