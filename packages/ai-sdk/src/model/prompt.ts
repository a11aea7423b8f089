import type { JsonObject, ModelRequest } from "@spotcheck/core";
import type { CachePoints } from "@spotcheck/core/adapter";
import type { Prompt } from "ai";

type ProviderOptions = Record<string, JsonObject>;

/** What a provider must be told, under its own name in `providerOptions`. */
export interface Vendor {
  /** For every call. The user's own options win. */
  defaults?: JsonObject;
  cache?: { lifetimeMs: number; mark: JsonObject };
}

const GPT_5_6_OR_LATER = /^gpt-(?:5\.(?:[6-9]|\d\d)|[6-9]|[12]\d)(?!\d)/;

export function vendorOf(provider: string, modelId: string): Vendor {
  if (provider === "anthropic") {
    return { cache: { lifetimeMs: 5 * 60_000, mark: { cacheControl: { type: "ephemeral" } } } };
  }
  if (provider !== "openai") return {};
  if (!GPT_5_6_OR_LATER.test(modelId)) return { defaults: { store: false } };
  // Left to itself, such a model charges for writing the whole prompt to its cache.
  return {
    defaults: { store: false, promptCacheOptions: { mode: "explicit" } },
    cache: { lifetimeMs: 30 * 60_000, mark: { promptCacheBreakpoint: { mode: "explicit" } } },
  };
}

export function promptOf(
  { system, prompt }: ModelRequest,
  cache: CachePoints,
  providerOptions: ProviderOptions,
): Prompt {
  const at = cache.promptChars;
  const parts = [
    { type: "text" as const, text: prompt.slice(0, at), providerOptions },
    { type: "text" as const, text: prompt.slice(at) },
  ];
  return {
    instructions: cache.system ? { role: "system", content: system, providerOptions } : system,
    prompt: at > 0 ? [{ role: "user", content: parts }] : prompt,
  };
}
