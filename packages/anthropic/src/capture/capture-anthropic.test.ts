import Anthropic from "@anthropic-ai/sdk";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import { describe, expect, it } from "vitest";
import { testModelAndError } from "../../../../tests/shapes/test-facts.ts";
import {
  consume,
  type Exchange,
  eventsOf,
  readExchanges,
} from "../../../../tests/support/exchanges.ts";
import { loopback, sendJson } from "../../../../tests/support/loopback.ts";
import { writeEvents } from "../../../../tests/support/openai-replies.ts";
import { dataDir } from "../../../../tests/support/outside.ts";
import {
  HI,
  lookUp,
  replayCaptured,
  setUp,
  testCapture,
  type Vendor,
  wrapped,
} from "../../../../tests/support/test-capture.ts";
import { message, messageEvents, sendAnthropic } from "../../test/replies.ts";
import { anthropicModel, captureAnthropic } from "../index.js";

const body = { model: "m", max_tokens: 99, messages: [HI] };
const anthropic: Vendor = {
  connect: (baseURL) => new Anthropic({ baseURL, apiKey: "test", maxRetries: 0 }),
  capture: captureAnthropic,
  judgeModel: (client) => anthropicModel({ model: "m", client }),
  send: sendAnthropic,
  chunks: messageEvents,
  write: writeEvents,
  ask: (client, messages, stream) => client.messages.create({ ...body, messages, stream }),
  toolStep: ({ id, name, arguments: input }, content) => [
    { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
  ],
  abort: (stream) => stream.controller.abort(),
};

testCapture(anthropic);
testModelAndError(anthropic);

describe("with the SDK's own tracing on", () => {
  const openTelemetry = { tracerProvider: new TracerProvider() };
  testCapture({
    ...anthropic,
    connect: (url) => anthropic.connect(url).withOptions({ openTelemetry }),
  });
});

describe.each([
  ["messages", (client) => client.messages],
  ["beta.messages", (client) => client.beta.messages],
])("the helpers of %s", (_name, of) => {
  it.each([
    ["parse", (client) => of(client).parse(body)],
    ["stream", (client) => of(client).stream(body).finalMessage()],
    ["withOptions", (client) => of(client.withOptions({ timeout: 9999 })).create(body)],
    ["withResponse", async (client) => (await of(client).create(body).withResponse()).data],
    [
      "tee",
      async (client) => {
        const [left, right] = (await of(client).create({ ...body, stream: true })).tee();
        return [await consume(Promise.resolve(left)), await consume(Promise.resolve(right))];
      },
    ],
  ])("%s works as before, and gives one run", async (_helper, use) => {
    const { plain, client, outlines } = await setUp(anthropic, [{ text: "Good day" }]);
    expect(await use(client)).toStrictEqual(await use(plain));
    expect((await outlines()).map(({ said }) => said)).toEqual([["assistant: Good day"]]);
  });
});

it("leaves the body of asResponse unread", async () => {
  const { client, spotcheck } = await setUp(anthropic, [{ text: "Good day" }]);
  expect(await (await client.messages.create(body).asResponse()).text()).toContain("Good day");
  expect((await spotcheck.status()).instance?.counts).toEqual({ "invalid:raw-response": 1 });
});

it("throws at once what the SDK throws at once", async () => {
  const { client, outlines } = await setUp(anthropic, []);
  expect(() => client.messages.create({ ...body, max_tokens: 1e6 })).toThrow(/Streaming is/);
  expect(await outlines()).toMatchObject([{ status: "failed" }]);
});

it.each([false, true])(
  "makes one run of a threaded tool runner, with stream: %s",
  async (stream) => {
    const script = [{ toolCalls: [lookUp(1)] }, { text: "Done" }];
    const { client, outlines, requests } = await setUp(anthropic, script);
    const tool = { name: "look_up", input_schema: { type: "object" }, run: () => "found" };
    const tools = [{ ...tool, parse: (input) => input }];
    await client.beta.messages.toolRunner({ ...body, system: "Help.", tools, stream });
    expect(requests[1].json.thread).toEqual({ type: "continue", previous_message_id: "msg_1" });
    expect(await outlines()).toEqual([
      {
        status: "completed",
        sent: ["system: Help.", "user: Hi"],
        said: ['call look_up {"n":1}', "result c1: found", "assistant: Done"],
      },
    ]);
  },
);

it.each([
  ["aborted", (stream, _server) => stream.abort()],
  ["failed", (_stream, server) => server.destroy()],
])("reports a thread's stream as %s, with its partial output", async (status, stop) => {
  let server: unknown;
  const { url } = await loopback((_request, response) => {
    server = response;
    writeEvents(response, messageEvents({ text: "Half of it" }).slice(0, 3));
  });
  const { client, outlines } = wrapped(anthropic, url);
  const stream = client.beta.messages.thread({ model: "m", max_tokens: 99 }).stream(HI);
  await expect(stream.on("text", () => stop(stream, server)).done()).rejects.toThrow();
  expect(await outlines()).toEqual([{ status, sent: ["user: Hi"], said: ["assistant: Half"] }]);
});

function recordedAnswer(exchange: Exchange) {
  const events = eventsOf(exchange);
  const written = (index: number, field: string) =>
    events.map((event) => (event.index === index && event.delta?.[field]) || "").join("");
  const blocks =
    exchange.json?.content ??
    events
      .filter(({ content_block }) => content_block)
      .map(({ index, content_block: block }) => ({
        ...block,
        text: (block.text ?? "") + written(index, "text"),
        input: JSON.parse(written(index, "partial_json") || "null") ?? block.input,
      }));
  return {
    text: blocks.map(({ type, text }) => (type === "text" ? text : "")).join(""),
    calls: blocks.filter(({ type }) => /tool_use$/.test(type)).map((b) => [b.name, b.input]),
  };
}

it.skipIf(!dataDir)("gives the same for recorded exchanges, and captures them", async () => {
  const exchanges = readExchanges("pydantic-ai/anthropic-messages.jsonl");
  const call = (client, { request }) => client.beta.messages.create(request, { timeout: 9999 });
  expect(await replayCaptured(anthropic, exchanges, call, recordedAnswer)).toEqual({
    replies: 137,
    streams: 13,
    withoutAnswer: 0,
    toolCalls: 92,
  });
});

describe.each([false, true])("a turn that is resumed, with stream: %s", (stream) => {
  it.each(["max_tokens", "server_timeout"])("after %s is one run", async (stop_reason) => {
    const stop = { stop_reason, stop_details: { resumption: { type: "available", token: "t" } } };
    const { url, requests } = await loopback((request, response) => {
      if (requests.length > 1) return sendAnthropic(request, response, { text: "Second half." });
      const said = { text: "First half." };
      if (!stream) return sendJson(response, { ...message(said), ...stop });
      const paused = (event) =>
        event.type === "message_delta" ? { ...event, delta: stop } : event;
      writeEvents(response, messageEvents(said).map(paused));
      response.end();
    });
    const { client, outlines } = wrapped(anthropic, url);
    const send = (messages, token?) =>
      consume(
        client.beta.messages.create({
          ...body,
          messages,
          stream,
          resumption: { type: "enabled", token },
        }),
      );
    await send([HI]);
    await send([HI, { role: "assistant", content: [{ type: "text", text: "First half." }] }], "t");
    expect(await outlines()).toEqual([
      {
        status: "completed",
        sent: ["user: Hi"],
        said: ["assistant: First half.", "assistant: Second half."],
      },
    ]);
  });
});

it("sees a tool that failed by its status", async () => {
  const { client, outlines } = await setUp(anthropic, [{ text: "Sorry" }]);
  const [call, { content }] = anthropic.toolStep(lookUp(1), "timed out");
  const result = { role: "user", content: [{ ...content[0], status: "failed" }] };
  await anthropic.ask(client, [HI, call, result], false);
  expect((await outlines())[0].said).toContain("error c1: timed out");
});
