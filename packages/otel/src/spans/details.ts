import type { Usage } from "@spotcheck/core";
import { fieldsOf, indexed, parsed } from "./shapes.js";
import { type Attributes, attribute, type Span } from "./span.js";

const USAGE_KEYS = {
  inputTokens: [
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.prompt_tokens",
    "llm.token_count.prompt",
    "ai.usage.inputTokens",
    "ai.usage.promptTokens",
  ],
  outputTokens: [
    "gen_ai.usage.output_tokens",
    "gen_ai.usage.completion_tokens",
    "llm.token_count.completion",
    "ai.usage.outputTokens",
    "ai.usage.completionTokens",
  ],
  cacheReadTokens: [
    "gen_ai.usage.cache_read.input_tokens",
    "gen_ai.usage.cache_read_input_tokens",
    "llm.token_count.prompt_details.cache_read",
    "ai.usage.cachedInputTokens",
  ],
  cacheWriteTokens: [
    "gen_ai.usage.cache_write.input_tokens",
    "gen_ai.usage.cache_creation.input_tokens",
    "llm.token_count.prompt_details.cache_write",
  ],
} satisfies Record<keyof Usage, string[]>;

/** The sum over the spans that did not fail. A count that one of them lacks is unknown. */
export function readUsage(spans: readonly Span[]): Usage | undefined {
  const answered = spans.filter(({ error }) => error === undefined);
  const total = (keys: string[]): number =>
    answered.reduce((sum, { attributes }) => sum + Number(attribute(attributes, ...keys)), 0);
  const counts = Object.entries(USAGE_KEYS).map(([name, keys]) => [name, total(keys)] as const);
  const { inputTokens, outputTokens, ...cached } = Object.fromEntries(
    counts.filter(([, count]) => count >= 0),
  );
  return inputTokens && outputTokens !== undefined
    ? { inputTokens, outputTokens, ...cached }
    : undefined;
}

/** The tool definitions. Those that were cut short are left out: a run can do without them. */
export function readTools(attributes: Attributes): unknown[] | undefined {
  const listed = parsed(attribute(attributes, "gen_ai.tool.definitions", "ai.prompt.tools"));
  const tools = Array.isArray(listed)
    ? listed.map(parsed)
    : [
        ...indexed(attributes, "llm.tools").map((tool) => parsed(tool["tool.json_schema"])),
        ...indexed(attributes, "llm.request.functions").map((tool) => ({
          ...tool,
          parameters: parsed(tool.parameters ?? tool.arguments ?? tool.input_schema),
        })),
      ];
  const named = tools.filter((tool) => fieldsOf(fieldsOf(tool).function ?? tool).name);
  return named.length > 0 ? named : undefined;
}

/** The passages that retriever spans found. */
export function readContext(retrievals: readonly Span[]): string[] | undefined {
  const passages = retrievals
    .flatMap(({ attributes }) => indexed(attributes, "retrieval.documents"))
    .map((passage) => attribute(passage, "document.content"))
    .filter((content) => typeof content === "string");
  return passages.length > 0 ? passages : undefined;
}
