import type OpenAI from "openai";

/** How a server wants to be asked. */
export interface Dialect {
  api: "responses" | "chat";
  tokenLimitField: "max_completion_tokens" | "max_tokens";
}

const OPENAI_HOST = /(?:^|\.)api\.openai\.com$/;
const AZURE_HOST = /\.azure\.(?:com|us|cn)$/;
const OPENAI_MODEL = /(?:^|\/)(?:gpt-|o)\d/;

/**
 * Chat Completions is what every other server speaks. In it, OpenAI's newer models refuse
 * `max_tokens`, while some other servers ignore its successor and would write without limit.
 */
export function defaultDialect(client: Pick<OpenAI, "baseURL">, model: string): Dialect {
  const { hostname } = new URL(client.baseURL);
  const isOpenAI = OPENAI_HOST.test(hostname);
  const isAzure = "apiVersion" in client || AZURE_HOST.test(hostname);
  return {
    api: isOpenAI ? "responses" : "chat",
    tokenLimitField:
      isOpenAI || isAzure || OPENAI_MODEL.test(model) ? "max_completion_tokens" : "max_tokens",
  };
}
