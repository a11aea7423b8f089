import Anthropic from "@anthropic-ai/sdk";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import { testModel } from "@spotcheck/core/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ask, askFails, outcomeOf, QUESTION, tally } from "../../../../tests/support/ask-model.ts";
import { readExchanges, replayServer } from "../../../../tests/support/exchanges.ts";
import { dataDir, ollamaUrl } from "../../../../tests/support/outside.ts";
import { scratchDir } from "../../../../tests/support/scratch.ts";
import { message } from "../../test/replies.ts";
import { type AnthropicModelOptions, anthropicModel } from "./anthropic-model.js";

afterEach(() => vi.unstubAllEnvs());

const errorBody = (message: string, code?: string) => ({
  type: "error",
  error: { type: "api_error", message, details: { error_code: code } },
});

const modelAt = (baseURL: string, options: Partial<AnthropicModelOptions> = {}, apiKey = "test") =>
  anthropicModel({ model: "m", client: new Anthropic({ baseURL, apiKey }), ...options });

async function setUp(json: unknown, status = 200, options: Partial<AnthropicModelOptions> = {}) {
  const server = await replayServer();
  server.load({ json, status });
  return { ...server, model: modelAt(server.url, options) };
}

describe("conformance", () => {
  testModel(it, {
    create: ({ url, apiKey, maxOutputTokens }) => modelAt(url, { maxOutputTokens }, apiKey),
    reply: (reply) => message({ usage: null, ...reply }),
    error: errorBody,
  });
});

it("sends the schema beside the user's settings, even with a large output limit", async () => {
  const options = { settings: { output_config: { effort: "low" } }, maxOutputTokens: 64_000 };
  const { model, requests } = await setUp(message({ text: "{}" }), 200, options);
  await ask(model);
  expect(requests[0].json).toEqual({
    model: "m",
    max_tokens: 64_000,
    system: "Grade it.",
    messages: [{ role: "user", content: "Hello?" }],
    output_config: { effort: "low", format: { type: "json_schema", schema: QUESTION.schema } },
  });
});

it("puts a schema that Anthropic cannot enforce in the instructions", async () => {
  const { model, requests } = await setUp(message({ text: "{}" }));
  const schema = { type: "object", additionalProperties: { type: "number" } };
  await ask(model, { schema });
  expect(requests[0].json.output_config).toBeUndefined();
  expect(requests[0].json.system).toContain(JSON.stringify(schema));
});

it("refuses batch with a client that has no batches, such as Bedrock's", () => {
  const client = { baseURL: "", messages: { create() {} } };
  expect(() => anthropicModel({ model: "m", client, batch: true })).toThrow(/no Message Batches/);
});

it("adds both cache counts to the input, and leaves thinking out of the text", async () => {
  const cached = { cache_read_input_tokens: 200, cache_creation_input_tokens: 30 };
  const { model } = await setUp({
    ...message({}),
    content: [
      { type: "thinking", thinking: "{hm}" },
      { type: "text", text: "{}" },
    ],
    usage: { input_tokens: 4, output_tokens: 50, ...cached },
  });
  expect(await ask(model)).toEqual({
    text: "{}",
    finish: "complete",
    usage: { inputTokens: 234, outputTokens: 50, cacheReadTokens: 200, cacheWriteTokens: 30 },
    modelId: "test",
  });
});

it.each([
  ["model_context_window_exceeded", { text: "{}", finish: "truncated" }],
  ["schema_enforcement_failed", { text: "", finish: "complete" }],
])("reads the stop %s as %j, with its usage", async (stop_reason, expected) => {
  const { model } = await setUp({ ...message({ text: "{}" }), stop_reason });
  expect(await ask(model)).toMatchObject({
    ...expected,
    usage: { inputTokens: 100, outputTokens: 10 },
  });
});

it.each([
  [429, "No more.", "enforced_spend_limit_reached", "quota"],
  [429, "No more.", "contract_spend_limit_reached", "quota"],
  [429, "Too fast.", "ramp_limit_exceeded", "rate-limited"],
  [400, "On hold.", "organization_on_hold", "auth"],
  [400, "Disabled.", "cmek_key_disabled", "auth"],
  [400, "prompt is too long: 210000 tokens > 200000 maximum", undefined, "prompt-too-long"],
])("takes HTTP %i, %j, %s as %s", async (status, words, code, kind) => {
  expect((await askFails((await setUp(errorBody(words, code), status)).model)).code).toBe(kind);
});

it("makes no span, although the user's client does", async () => {
  const { url: baseURL } = await setUp(message({ text: "{}" }));
  const onStart = vi.fn();
  const tracerProvider = new TracerProvider({ spanProcessors: [{ onStart, onEnd() {} }] });
  const client = new Anthropic({ baseURL, apiKey: "test", openTelemetry: { tracerProvider } });
  await ask(anthropicModel({ model: "m", client }));
  expect(onStart).not.toHaveBeenCalled();
  await client.messages.create({ model: "m", max_tokens: 9, messages: [] });
  expect(onStart).toHaveBeenCalledOnce();
});

it("needs a key only at the first call, and then names the variable", async () => {
  const { url, requests } = await setUp(message({ text: "{}" }));
  for (const name of Object.keys(process.env)) {
    if (name.startsWith("ANTHROPIC_")) vi.stubEnv(name, undefined);
  }
  vi.stubEnv("ANTHROPIC_BASE_URL", url).stubEnv("ANTHROPIC_CONFIG_DIR", scratchDir());
  const model = anthropicModel({ model: "m" });
  const error = await askFails(model);
  expect(error).toMatchObject({
    code: "auth",
    message: expect.stringMatching(/ANTHROPIC_API_KEY/),
  });
  vi.stubEnv("ANTHROPIC_API_KEY", "later-key");
  await ask(model);
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(requests[0].headers)).toContain("later-key");
});

describe.skipIf(!dataDir)("recorded replies", () => {
  it("each give text and usage, or a classified error", async () => {
    const { model, load } = await setUp({});
    const outcomes = [];
    for (const exchange of readExchanges("pydantic-ai/anthropic-messages.jsonl")) {
      load(exchange);
      if (exchange.json) outcomes.push(await outcomeOf(model));
    }
    expect(tally(outcomes)).toEqual({
      complete: 100,
      "complete, no text": 37,
      "bad-request": 1,
      "model-not-found": 1,
    });
  });
});

describe.skipIf(!ollamaUrl)("on a real Ollama, which ignores the schema", () => {
  it("gets a reply and its usage within the output limit", async () => {
    const { usage } = await ask(modelAt(`${ollamaUrl}`, { model: "toy", maxOutputTokens: 20 }));
    expect(usage?.inputTokens).toBeGreaterThan(10);
    expect(usage?.outputTokens).toBeLessThanOrEqual(20);
  });

  it("reports an unknown model", async () => {
    expect((await askFails(modelAt(`${ollamaUrl}`))).code).toBe("model-not-found");
  });
});
