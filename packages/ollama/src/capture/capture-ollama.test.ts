import { Ollama } from "ollama";
import { describe, expect, it } from "vitest";
import { testModelAndError } from "../../../../tests/shapes/test-facts.ts";
import {
  consume,
  type Exchange,
  eventsOf,
  readExchanges,
} from "../../../../tests/support/exchanges.ts";
import { dataDir, ollamaUrl } from "../../../../tests/support/outside.ts";
import {
  HI,
  replayCaptured,
  setUp,
  testCapture,
  type Vendor,
  wrapped,
} from "../../../../tests/support/test-capture.ts";
import { chatChunks, sendOllama, writeLines } from "../../test/replies.ts";
import { captureOllama, ollamaModel } from "../index.js";

const ollama: Vendor = {
  connect: (host) => new Ollama({ host }),
  capture: captureOllama,
  judgeModel: (client) => ollamaModel({ model: "m", client }),
  send: sendOllama,
  chunks: chatChunks,
  write: writeLines,
  ask: (client, messages, stream) => client.chat({ model: "m", messages, stream }),
  toolStep: ({ id, ...call }, content) => [
    { role: "assistant", content: "", tool_calls: [{ id, function: call }] },
    { role: "tool", tool_call_id: id, content },
  ],
  abort: (stream) => stream.abort(),
};

testCapture(ollama);
testModelAndError(ollama, "No seat.");

it("lets the client's own abort stop a stream", async () => {
  const { client, outlines } = await setUp(ollama, [{ text: "Hello" }]);
  await ollama.ask(client, [HI], true);
  client.abort();
  expect(await outlines()).toMatchObject([{ status: "aborted" }]);
});

it("takes a call that only loads the model for no run", async () => {
  const { client, spotcheck } = await setUp(ollama, [{}]);
  await client.chat({ model: "m", messages: [] });
  expect((await spotcheck.status()).instance?.counts).toEqual({});
});

function recordedAnswer(exchange: Exchange) {
  const messages = (exchange.json ? [exchange.json] : eventsOf(exchange)).map((c) => c.message);
  const calls = messages.flatMap(({ tool_calls }) => tool_calls ?? []);
  return {
    text: messages.map(({ content }) => content).join(""),
    calls: calls.map((call) => [call.function.name, call.function.arguments]),
  };
}

it.skipIf(!dataDir)("gives the same for recorded exchanges, and captures them", async () => {
  const exchanges = readExchanges("openinference/ollama-native.jsonl");
  const call = (client, { request }) => client.chat(request);
  expect(await replayCaptured(ollama, exchanges, call, recordedAnswer)).toEqual({
    replies: 7,
    streams: 2,
    withoutAnswer: 0,
    toolCalls: 2,
  });
});

describe.skipIf(!ollamaUrl).each([false, true])("on a real Ollama, with stream: %s", (stream) => {
  const format = { type: "string", enum: ["Hello there"] };

  it.each([
    ["chat", { messages: [HI] }],
    ["generate", { prompt: "Hi" }],
  ])("captures %s", async (method, input) => {
    const { client, outlines } = wrapped(ollama, `${ollamaUrl}`);
    await consume(client[method]({ model: "toy", format, stream, ...input }));
    const said = [expect.stringContaining('assistant: "Hello there"')];
    expect(await outlines()).toEqual([{ status: "completed", sent: ["user: Hi"], said }]);
  });
});
