import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { askFails, outcomeOf, tally } from "../../../../tests/support/ask-model.ts";
import { readExchangeFile, replayServer } from "../../../../tests/support/exchanges.ts";
import { dataDir } from "../../../../tests/support/outside.ts";
import { apiOf, openaiExchanges } from "../../test/exchanges.ts";
import { openaiModel } from "./openai-model.js";

describe.skipIf(!dataDir)("recorded replies", () => {
  it("each give text and usage, or a classified error", async () => {
    const server = await replayServer();
    const client = new OpenAI({ baseURL: server.url, apiKey: "test" });
    const outcomes = [];
    for (const exchange of openaiExchanges().filter(({ json }) => json)) {
      server.load(exchange);
      const api = apiOf(exchange);
      outcomes.push(
        await outcomeOf(openaiModel({ model: "m", client, api, maxOutputTokens: 1e5 })),
      );
    }
    expect(tally(outcomes)).toEqual({
      complete: 168,
      // Tool calls alone.
      "complete, no text": 49,
      "complete, no text, no usage": 1,
      // Background responses that are still queued.
      unavailable: 5,
      "bad-request": 7,
      "model-not-found": 5,
    });
  });

  it.each([
    ["openai-error.1.json", 429, "quota", "Add credit"],
    ["reasoning-model-legacy-parameter-error.json", 400, "bad-request", "'max_tokens'"],
    ["reasoning-model-temperature-error.json", 400, "bad-request", "'temperature'"],
  ])("%s with status %i is %s", async (file, status, kind, words) => {
    const server = await replayServer();
    server.load({ status, json: JSON.parse(readExchangeFile(`vercel-ai/${file}`)) });
    const client = new OpenAI({ baseURL: server.url, apiKey: "test" });
    const error = await askFails(openaiModel({ model: "m", client }));
    expect(error).toMatchObject({ code: kind, message: expect.stringContaining(words) });
  });
});
