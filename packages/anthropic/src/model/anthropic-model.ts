import Anthropic, { type APIError } from "@anthropic-ai/sdk";
import { type JsonObject, type JudgeModel, ModelError } from "@spotcheck/core";
import { type Failure, httpModel } from "@spotcheck/core/adapter";
import type { AnthropicClient } from "../client.js";
import { readMessage } from "./read-message.js";

export interface AnthropicModelOptions {
  model: string;
  /** Default: a client made at the first call, from `ANTHROPIC_API_KEY` and `ANTHROPIC_BASE_URL`. */
  client?: AnthropicClient | undefined;
  /** Whose prices apply, and how results name the model. Default: `"anthropic"`. */
  provider?: string | undefined;
  /** Thinking counts towards it. Default: 4,096. */
  maxOutputTokens?: number | undefined;
  /** Set it for a model with a small context. Longer transcripts are clipped. */
  maxPromptChars?: number | undefined;
  /** Further fields of the request's body, such as `{ output_config: { effort: "low" } }`. */
  settings?: JsonObject | undefined;
}

const NO_KEY = "anthropicModel has no key. Set ANTHROPIC_API_KEY, or pass a client that has one.";

/** A judge model on Anthropic's Messages API. */
export function anthropicModel(options: AnthropicModelOptions): JudgeModel {
  const { model, settings, maxOutputTokens = 4096 } = options;
  const given = options.client as Anthropic | undefined;
  let client: Anthropic | undefined;

  return httpModel({
    provider: options.provider ?? "anthropic",
    modelId: model,
    maxOutputTokens,
    maxPromptChars: options.maxPromptChars,
    settings,
    async send({ system, prompt, schema }, signal) {
      // The SDK's own spans would put a judge's calls among the agent's.
      const untraced = { openTelemetry: false } as const;
      client ??= given?.withOptions(untraced) ?? new Anthropic(untraced);
      try {
        return await client.messages.create(
          {
            ...settings,
            model,
            max_tokens: maxOutputTokens,
            system,
            messages: [{ role: "user", content: prompt }],
            output_config: {
              ...(settings?.output_config as object),
              format: { type: "json_schema", schema },
            },
          },
          // Without a timeout, the SDK refuses a large max_tokens unless the call is streamed.
          { signal, maxRetries: 0, timeout: client.timeout },
        );
      } catch (error) {
        if ((error as Error).name !== "CredentialsError") throw error;
        // The next call looks for a key again.
        client = undefined;
        throw new ModelError("auth", NO_KEY);
      }
    },
    read: readMessage,
    describe,
    secrets: () => [client?.apiKey, client?.authToken],
    fixes: options.client ? undefined : { auth: "Check ANTHROPIC_API_KEY." },
  });
}

function describe(error: unknown): Failure | undefined {
  const { status, headers, errorCode, type, apiMessage } = error as APIError;
  if (typeof apiMessage !== "string") return undefined;
  const code = [errorCode, type].find((name) => typeof name === "string");
  return { status, headers, code, message: apiMessage };
}
