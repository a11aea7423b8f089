import type OpenAI from "openai";

/** How a server wants to be asked. */
export interface Dialect {
  api: "responses" | "chat";
  /**
   * Whether the model is one of OpenAI's. Its newer ones refuse `max_tokens`. Some other servers
   * ignore that field's successor and would write without limit, and some refuse `store`.
   */
  isOpenAIModel: boolean;
}

const OPENAI_HOST = /(?:^|\.)api\.openai\.com$/;
const AZURE_HOST = /\.azure\.(?:com|us|cn)$/;
const OPENAI_MODEL = /(?:^|\/|^ft:)(?:gpt-|o)\d/;
/** GPT-5.6 and later. Azure writes GPT-3.5 as gpt-35. */
const CHARGES_FOR_CACHE_WRITES = /(?:^|[/:])gpt-(?:5\.(?:[6-9]|\d\d)|[6-9]|[12]\d)(?!\d)/;

/** Chat Completions is what every other server speaks. */
export function defaultDialect(client: Pick<OpenAI, "baseURL">, model: string): Dialect {
  const { hostname } = new URL(client.baseURL);
  const isOpenAI = OPENAI_HOST.test(hostname);
  const isAzure = "apiVersion" in client || AZURE_HOST.test(hostname);
  return {
    api: isOpenAI ? "responses" : "chat",
    isOpenAIModel: isOpenAI || isAzure || OPENAI_MODEL.test(model),
  };
}

/** These models take cache points. Older ones refuse them, and cache by themselves for free. */
export function chargesForCacheWrites(model: unknown): boolean {
  return CHARGES_FOR_CACHE_WRITES.test(`${model}`);
}
