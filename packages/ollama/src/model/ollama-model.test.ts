import { testModel } from "@spotcheck/core/testing";
import { Ollama } from "ollama";
import { afterEach, describe, expect, it, vi } from "vitest";
import { ask, askFails, outcomeOf, QUESTION, tally } from "../../../../tests/support/ask-model.ts";
import { readExchanges, replayServer } from "../../../../tests/support/exchanges.ts";
import { loopback } from "../../../../tests/support/loopback.ts";
import { dataDir, ollamaUrl } from "../../../../tests/support/outside.ts";
import { chatChunks, chatResponse, writeLines } from "../../test/replies.ts";
import { type OllamaModelOptions, ollamaModel } from "./ollama-model.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const modelAt = (host: string, options: Partial<OllamaModelOptions> = {}) =>
  ollamaModel({ model: "toy", client: new Ollama({ host }), ...options });

async function serve(json: unknown = chatResponse({ text: "{}" })) {
  const server = await replayServer();
  server.load({ json, status: 200 });
  return server;
}

describe("conformance, with the user's client", () => {
  testModel(it, {
    create({ url, apiKey, maxOutputTokens }) {
      const client = new Ollama({ host: url, headers: { Authorization: `Bearer ${apiKey}` } });
      return ollamaModel({ model: "m", client, maxOutputTokens });
    },
    reply: (reply) =>
      reply.finish === "refused" ? undefined : chatResponse({ usage: null, ...reply }),
    error: (error) => ({ error }),
  });
});

it("sets the context, forbids cutting the prompt, and does not ask for thinking", async () => {
  const { url, requests } = await serve();
  const settings = { keep_alive: "1h", options: { seed: 1 } };
  const model = modelAt(url, {
    contextTokens: 8000,
    maxOutputTokens: 500,
    temperature: 0,
    settings,
  });
  await ask(model);
  expect(model).toMatchObject({ concurrency: 1, maxPromptChars: 15_000 });
  expect(requests[0].json).toEqual({
    model: "toy",
    messages: [
      { role: "system", content: "Grade it." },
      { role: "user", content: "Hello?" },
    ],
    format: QUESTION.schema,
    options: { seed: 1, temperature: 0, num_ctx: 8000, num_predict: 500 },
    keep_alive: "1h",
    stream: true,
    truncate: false,
    shift: false,
  });
});

it("refuses the reply of a server that cut the prompt all the same", async () => {
  const { url } = await serve(chatResponse({ usage: { inputTokens: 8000, outputTokens: 5 } }));
  expect((await askFails(modelAt(url, { contextTokens: 8000 }))).code).toBe("prompt-too-long");
});

const PIECES = chatChunks({ text: '{"label":"é😀 good"}' });

it.each([
  ["that ends", PIECES, { text: '{"label":"é😀 good"}', usage: { outputTokens: 10 } }],
  ["that breaks off", PIECES.slice(0, -1), { code: "unavailable" }],
  [
    "that ends in an error",
    [PIECES[0], { error: "the runner stopped" }],
    { code: "unavailable", message: expect.stringContaining("the runner stopped") },
  ],
])("reads a stream %s", async (_, chunks, expected) => {
  const { url } = await loopback((_, response) => {
    writeLines(response, chunks);
    response.end();
  });
  expect(await ask(modelAt(url)).catch((error) => error)).toMatchObject(expected);
});

it("finds the server through OLLAMA_HOST, written without a scheme", async () => {
  const { url } = await serve();
  vi.stubEnv("OLLAMA_HOST", new URL(url).host);
  expect((await ask(ollamaModel({ model: "m" }))).text).toBe("{}");
});

it("uses the fetch of the user's client", async () => {
  const spy = vi.fn(fetch);
  const client = new Ollama({ host: (await serve()).url, fetch: spy });
  await ask(ollamaModel({ model: "m", client }));
  expect(spy).toHaveBeenCalledOnce();
});

it("prints nothing about an error that is not JSON", async () => {
  const log = vi.spyOn(console, "log");
  const { url, load } = await serve();
  load({ status: 502, text: "Bad Gateway" });
  expect((await askFails(modelAt(url))).message).toMatch(/HTTP 502.*Ollama is running/);
  expect(log).not.toHaveBeenCalled();
});

it.each([
  [{ contextTokens: 1000 }, /above maxOutputTokens \(2048\), but is 1000/],
  [{ settings: { options: { num_ctx: 8000 } } }, /set contextTokens/],
])("refuses %j at start-up", (options, message) => {
  expect(() => ollamaModel({ model: "m", ...options })).toThrow(message);
});

describe.skipIf(!dataDir)("recorded replies", () => {
  it("each give text and usage, or a classified error", async () => {
    const { url, load } = await serve();
    const outcomes = [];
    for (const exchange of readExchanges("openinference/ollama-native.jsonl")) {
      load(exchange);
      if (exchange.json) outcomes.push(await outcomeOf(modelAt(url)));
    }
    expect(tally(outcomes)).toEqual({ complete: 5, "complete, no text": 2, "model-not-found": 1 });
  });
});

describe.skipIf(!ollamaUrl)("on a real Ollama", () => {
  const toy = (options?: Partial<OllamaModelOptions>) => modelAt(`${ollamaUrl}`, options);

  it("gets a reply that follows the schema", async () => {
    const { text, finish } = await ask(toy());
    expect(JSON.parse(text).label).toMatch(/^(good|bad)$/);
    expect(finish).toBe("complete");
  });

  it("reads all of a prompt that the server's default context would cut", async () => {
    const { usage } = await ask(toy(), { prompt: "x".repeat(5000) });
    expect(usage?.inputTokens).toBeGreaterThan(5000);
  });

  it("refuses a prompt beyond the context", async () => {
    const error = await askFails(toy(), { prompt: "x".repeat(40_000) });
    expect(error.code).toBe("prompt-too-long");
    expect(error.message).toContain("Raise contextTokens");
  });

  it("reports a cut-off reply", async () => {
    const reply = await ask(toy({ maxOutputTokens: 3 }));
    expect(reply).toMatchObject({ finish: "truncated", usage: { outputTokens: 3 } });
  });

  it("says how to get a missing model", async () => {
    expect((await askFails(toy({ model: "absent" }))).message).toContain('"ollama pull absent"');
  });

  it("says so when the model cannot think", async () => {
    const error = await askFails(toy({ settings: { think: true } }));
    expect(error).toMatchObject({
      code: "bad-request",
      message: expect.stringMatching(/thinking/),
    });
  });
});
