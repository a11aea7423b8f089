import { expect, it } from "vitest";
import { prices } from "./index.js";

const mini = { provider: "openai", modelId: "gpt-4o-mini" };
const usage = { inputTokens: 1000, outputTokens: 100 };

it("prices a listed model, with its discount for cached input", () => {
  // $0.15, $0.075 cached and $0.60 for a million tokens.
  expect(prices().costUsd(mini, usage)).toBeCloseTo(0.00021, 12);
  expect(prices().costUsd(mini, { ...usage, cacheReadTokens: 500 })).toBeCloseTo(0.0001725, 12);
});

it.each([
  ["openai", "no-such-model"],
  ["my-gateway", "gpt-4o-mini"],
  ["ollama", "llama3.2"],
  ["google", "gemma-3"],
])("does not take %s:%s to be free", (provider, modelId) => {
  expect(prices().costUsd({ provider, modelId }, usage)).toBeUndefined();
});

it.each(["together", "togetherai", "together-ai"])("finds Together AI as %s", (provider) => {
  const model = { provider, modelId: "meta-llama/Llama-3.3-70B-Instruct-Turbo" };
  // $0.88 for a million tokens of either kind.
  expect(prices().costUsd(model, usage)).toBeCloseTo(0.000968, 12);
});

it("prices a write for an hour at twice the input, listed or overridden", () => {
  const haiku = { provider: "anthropic", modelId: "claude-haiku-4-5-20251001" };
  const written = { ...usage, cacheWriteTokens: 600, cacheWrite1hTokens: 400 };
  expect(prices().costUsd(haiku, written)).toBeCloseTo((400 + 250 + 800 + 500) / 1e6, 12);
  // The override for an alias holds for its snapshot.
  const overrides = { "anthropic:claude-haiku-4-5": { inputPerMillion: 3, outputPerMillion: 0 } };
  expect(prices({ overrides }).costUsd(haiku, written)).toBeCloseTo((1800 + 2400) / 1e6, 12);
});

it("lets overrides win, for one model or a whole provider", () => {
  const list = prices({
    overrides: {
      "openai:gpt-4o-mini": { inputPerMillion: 2, outputPerMillion: 10, cacheReadPerMillion: 1 },
      "ollama:*": { inputPerMillion: 0, outputPerMillion: 0 },
    },
  });
  expect(list.costUsd(mini, { ...usage, cacheReadTokens: 400, cacheWriteTokens: 100 })).toBe(
    0.0026,
  );
  expect(list.costUsd({ provider: "ollama", modelId: "qwen3:8b" }, usage)).toBe(0);
});

it.each([
  [{ "gpt-5": { inputPerMillion: 1, outputPerMillion: 1 } }, "provider:modelId"],
  [{ "a:b": { inputPerMillion: 1 } }, "outputPerMillion"],
  [{ "a:b": { inputPerMillion: -1, outputPerMillion: 1 } }, "inputPerMillion"],
])("refuses the override %j", (overrides, message) => {
  expect(() => prices({ overrides: overrides as never })).toThrow(message);
});
