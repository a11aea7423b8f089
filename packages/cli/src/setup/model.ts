import type { JudgeModel } from "@spotcheck/core";
import { UsageError } from "../usage-error.js";
import { optionalPackage } from "./optional-package.js";

interface Provider {
  /** The vendor's own package. */
  readonly sdk: string;
  load(): Promise<(options: { model: string; batch?: boolean }) => JudgeModel>;
}

const PROVIDERS = new Map<string, Provider>([
  ["ollama", { sdk: "ollama", load: async () => (await import("@spotcheck/ollama")).ollamaModel }],
  ["openai", { sdk: "openai", load: async () => (await import("@spotcheck/openai")).openaiModel }],
  [
    "anthropic",
    {
      sdk: "@anthropic-ai/sdk",
      load: async () => (await import("@spotcheck/anthropic")).anthropicModel,
    },
  ],
]);

/** Only the first colon divides, since ids such as `qwen3:8b` have their own. */
export async function loadModel(text: string, batch = false): Promise<JudgeModel> {
  const [, prefix = "", model] = /^([^:]*):(.+)$/.exec(text.trim()) ?? [];
  const name = prefix.toLowerCase();
  const provider = PROVIDERS.get(name);
  if (!provider || !model) {
    throw new UsageError(
      `--model must be ollama:<id>, openai:<id> or anthropic:<id>, but is "${text}". Set up any other model in spotcheck.config.ts.`,
    );
  }
  if (batch && name === "ollama")
    throw new UsageError("--batch needs a model of openai or anthropic.");
  const packages = `@spotcheck/${name} ${provider.sdk}`;
  const create = await optionalPackage(provider.load(), `--model ${text}`, packages);
  return create({ model, ...(batch && { batch }) });
}
