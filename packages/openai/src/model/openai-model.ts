import {
  type JsonObject,
  type JudgeModel,
  ModelError,
  type ModelRequest,
  SpotcheckError,
} from "@spotcheck/core";
import { type Failure, httpModel } from "@spotcheck/core/adapter";
import OpenAI, { type APIError } from "openai";
import type { ChatCompletion } from "openai/resources/chat/completions";
import type { Response } from "openai/resources/responses/responses";
import type { OpenAIClient } from "../client.js";
import { type Dialect, defaultDialect } from "./dialect.js";
import { readCompletion, readResponse } from "./read-reply.js";
import { schemaFormat } from "./schema-format.js";

export interface OpenAIModelOptions {
  /** The model's name or, on Azure, the deployment's. */
  model: string;
  /** Default: a client made at the first call, from `OPENAI_API_KEY` and `OPENAI_BASE_URL`. */
  client?: OpenAIClient | undefined;
  /** Default: `"responses"` on OpenAI's own servers, and `"chat"` everywhere else. */
  api?: "responses" | "chat" | undefined;
  /** Whose prices apply, and how results name the model. Default: `"openai"`. */
  provider?: string | undefined;
  /** Reasoning counts towards it. Default: 4,096. */
  maxOutputTokens?: number | undefined;
  /** Set it for a model with a small context. Longer transcripts are clipped. */
  maxPromptChars?: number | undefined;
  /** Not sent unless set: newer models refuse it. */
  temperature?: number | undefined;
  /** Further fields of the request's body, under the API's own names. */
  settings?: JsonObject | undefined;
  /**
   * The name of the output limit in Chat Completions. Default: `"max_completion_tokens"` for
   * OpenAI's models and on Azure, and `"max_tokens"` otherwise.
   */
  tokenLimitField?: "max_completion_tokens" | "max_tokens" | undefined;
}

/** Stands for Azure's HTTP 400 about a prompt that its content filter stopped. */
const FILTERED = Symbol("filtered");
type Body = ChatCompletion | Response;

/** A judge model on OpenAI, Azure OpenAI or a compatible server. */
export function openaiModel(options: OpenAIModelOptions): JudgeModel {
  const { model, temperature, maxOutputTokens = 4096 } = options;
  if (![undefined, "responses", "chat"].includes(options.api)) {
    throw new SpotcheckError("invalid-config", 'openaiModel: api must be "responses" or "chat".');
  }
  const settings: JsonObject = {
    ...options.settings,
    ...(temperature !== undefined && { temperature }),
  };
  let client = options.client as OpenAI | undefined;
  let dialect: Dialect | undefined;

  function ask({ system, prompt, schema }: ModelRequest, signal: AbortSignal): Promise<Body> {
    client ??= clientFromEnvironment();
    dialect ??= defaultDialect(client, model);
    const oneAttempt = { signal, maxRetries: 0 };
    if ((options.api ?? dialect.api) === "responses") {
      const format = { type: "json_schema", ...schemaFormat(schema) } as const;
      const body = {
        store: false,
        ...settings,
        model,
        instructions: system,
        input: prompt,
        text: { format, ...(settings.text as object) },
        max_output_tokens: maxOutputTokens,
      };
      return client.responses.create(body, oneAttempt);
    }
    return client.chat.completions.create(
      {
        response_format: { type: "json_schema", json_schema: schemaFormat(schema) },
        ...settings,
        model,
        messages: [
          { role: "system", content: system },
          { role: "user", content: prompt },
        ],
        [options.tokenLimitField ?? dialect.tokenLimitField]: maxOutputTokens,
      },
      oneAttempt,
    );
  }

  return httpModel<Body | typeof FILTERED>({
    provider: options.provider ?? "openai",
    modelId: model,
    maxOutputTokens,
    maxPromptChars: options.maxPromptChars,
    settings,
    async send(request, signal) {
      try {
        const body = await ask(request, signal);
        // A failed response, and some gateways' errors, come with status 200.
        const error = (body as Response | undefined)?.error;
        if (error) throw { error };
        return body;
      } catch (error) {
        if ((error as APIError).code === "content_filter") return FILTERED;
        throw error;
      }
    },
    read(body) {
      if (body === FILTERED) return { text: "", finish: "refused" };
      return "choices" in body ? readCompletion(body) : readResponse(body, maxOutputTokens);
    },
    describe,
    secrets: () => [client?.apiKey],
    fixes: options.client ? undefined : { auth: "Check OPENAI_API_KEY." },
  });
}

function clientFromEnvironment(): OpenAI {
  if (process.env.OPENAI_API_KEY?.trim()) return new OpenAI();
  throw new ModelError(
    "auth",
    "openaiModel has no key. Set OPENAI_API_KEY (to any text, for a server that needs none), or pass a client.",
  );
}

function describe(thrown: unknown): Failure | undefined {
  // The SDK's Responses resource trips over a body that is not an object.
  if (thrown instanceof TypeError && thrown.message.includes("'in' operator")) {
    return { message: "The answer is not a model's reply. Check the base URL." };
  }
  const { status, headers, error } = thrown as APIError;
  if (!error) return undefined;
  const { code, type, message = error } = error as Record<string, unknown>;
  return {
    status: status ?? (typeof code === "number" ? code : undefined),
    headers,
    code: type === "insufficient_quota" ? type : [code, type].find((v) => typeof v === "string"),
    message: typeof message === "string" ? message : undefined,
  };
}
