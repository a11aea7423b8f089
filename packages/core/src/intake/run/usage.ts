import { type Json, withoutUndefined } from "../../contracts/json.js";
import type { Usage } from "../../contracts/run.js";
import { fieldsOf } from "./fields.js";

function firstCount(...values: (Json | undefined)[]): number | undefined {
  return values.find((value): value is number => Number.isSafeInteger(value) && Number(value) >= 0);
}

/** Reads any provider's usage, alone or in its response. Undefined unless both counts are known. */
export function normaliseUsage(value: Json | undefined): Usage | undefined {
  const outer = fieldsOf(value);
  const usage = fieldsOf(outer.totalUsage ?? outer.usage ?? outer);
  const nested = fieldsOf(usage.inputTokens);
  const details = fieldsOf(
    usage.inputTokenDetails ?? usage.input_tokens_details ?? usage.prompt_tokens_details,
  );
  const input = firstCount(
    usage.inputTokens,
    nested.total,
    usage.input_tokens,
    usage.prompt_tokens,
    usage.promptTokens,
    usage.prompt_eval_count,
  );
  const outputTokens = firstCount(
    usage.outputTokens,
    fieldsOf(usage.outputTokens).total,
    usage.output_tokens,
    usage.completion_tokens,
    usage.completionTokens,
    usage.eval_count,
  );
  if (input === undefined || outputTokens === undefined) return undefined;
  // Anthropic alone leaves cached tokens out of its input count.
  const read = firstCount(usage.cache_read_input_tokens);
  const written = firstCount(usage.cache_creation_input_tokens);
  const uncounted = usage.input_tokens === undefined ? 0 : (read ?? 0) + (written ?? 0);
  return withoutUndefined({
    inputTokens: input + uncounted,
    outputTokens,
    cacheReadTokens: firstCount(
      read,
      usage.cacheReadTokens,
      usage.cachedInputTokens,
      usage.prompt_cache_hit_tokens,
      nested.cacheRead,
      details.cacheReadTokens,
      details.cached_tokens,
    ),
    cacheWriteTokens: firstCount(
      written,
      usage.cacheWriteTokens,
      nested.cacheWrite,
      details.cacheWriteTokens,
      details.cache_write_tokens,
    ),
  });
}
