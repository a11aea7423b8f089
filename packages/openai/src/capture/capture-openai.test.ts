import { text } from "node:stream/consumers";
import { AzureOpenAI } from "openai";
import { describe, expect, it } from "vitest";
import { testModelAndError } from "../../../../tests/shapes/test-facts.ts";
import { consume } from "../../../../tests/support/exchanges.ts";
import { loopback, sendJson } from "../../../../tests/support/loopback.ts";
import { HI, lookUp, setUp, testCapture, wrapped } from "../../../../tests/support/test-capture.ts";
import { chat, responses } from "../../test/vendors.ts";
import { captureOpenAI } from "./capture-openai.js";

describe("Chat Completions", () => testCapture(chat));
describe("Responses", () => testCapture(responses));

describe.each([
  ["Chat Completions", chat],
  ["Responses", responses],
])("%s", (_api, vendor) => {
  testModelAndError(vendor);

  it("records an error that comes with the status 200", async () => {
    const body = { status: "failed", output: [], error: { message: "No seat." } };
    const { url } = await loopback((_request, response) => sendJson(response, body));
    const { client, runs } = wrapped(vendor, url);
    await vendor.ask(client, [HI], false);
    expect(await runs()).toMatchObject([{ status: "failed", error: "No seat." }]);
  });
});

const HELLO = { status: "completed", sent: ["user: Hi"], said: ["assistant: Hello there"] };
const LOOKED_UP = ['call look_up {"n":1}', "result c1: found", "assistant: Done"];

describe.each([
  ["Chat Completions", (client) => client.chat.completions, { model: "m", messages: [HI] }],
  ["Responses", (client) => client.responses, { model: "m", input: "Hi" }],
])("the helpers of %s", (_api, of, body) => {
  const streamed = { ...body, stream: true };

  it.each([
    ["parse", (client) => of(client).parse(body)],
    ["stream", (client) => consume(Promise.resolve(of(client).stream(body)))],
    ["withOptions", (client) => of(client.withOptions({ timeout: 9999 })).create(body)],
    [
      "withResponse",
      async (client) => {
        const { data, response } = await of(client).create(body).withResponse();
        return [data, response.status];
      },
    ],
    [
      "tee",
      async (client) => {
        const branches = (await of(client).create(streamed)).tee();
        return Promise.all(branches.map((branch) => consume(Promise.resolve(branch))));
      },
    ],
    [
      "toReadableStream",
      async (client) => text((await of(client).create(streamed)).toReadableStream()),
    ],
  ])("%s works as before, and gives one run", async (_name, use) => {
    const { plain, client, outlines } = await setUp(chat, [{ text: "Hello there" }]);
    expect(await use(client)).toStrictEqual(await use(plain));
    expect(await outlines()).toEqual([HELLO]);
  });

  it("asResponse leaves the body unread, and the run is counted with a hint", async () => {
    const { client, spotcheck, runs, errors } = await setUp(chat, [{ text: "Hello there" }]);
    const response = await of(client).create(body).asResponse();
    expect(await response.text()).toContain("Hello there");
    expect(await runs()).toEqual([]);
    expect((await spotcheck.status()).counts).toEqual({ "invalid:raw-response": 1 });
    expect(errors[0].message).toContain(".withResponse()");
  });

  it("parse reports a request that was aborted", async () => {
    const controller = new AbortController();
    const { client, outlines } = wrapped(chat, (await loopback(() => controller.abort())).url);
    await expect(of(client).parse(body, { signal: controller.signal })).rejects.toThrow(/abort/);
    expect(await outlines()).toMatchObject([{ status: "aborted" }]);
  });
});

it("makes one run of runTools", async () => {
  const { client, outlines } = await setUp(chat, [{ toolCalls: [lookUp(1)] }, { text: "Done" }]);
  const tool = { name: "look_up", function: () => "found", parameters: {} };
  const tools = [{ type: "function", function: tool }];
  await client.chat.completions.runTools({ model: "m", messages: [HI], tools }).done();
  expect((await outlines()).map(({ said }) => said)).toEqual([LOOKED_UP]);
});

it("keeps a subclass, its other methods, and later changes to the original", async () => {
  const { url, spotcheck, requests, outlines } = await setUp(chat, [{ text: "Hello there" }]);
  const azure = new AzureOpenAI({ baseURL: url, apiKey: "old", apiVersion: "v" });
  const client = captureOpenAI(azure, spotcheck, { agentName: "support" });
  azure.apiKey = "new";
  await chat.ask(client, [HI], false);
  await client.post("/chat/completions", { body: {} });
  expect(requests.map(({ headers }) => headers["api-key"])).toEqual(["new", "new"]);
  expect(await outlines()).toEqual([HELLO]);
});

it("reports to both of two instances", async () => {
  const inner = await setUp(chat, [{ text: "Hello there" }]);
  const outer = wrapped(chat, inner.url);
  const client = captureOpenAI(inner.client, outer.spotcheck, { agentName: "support" });
  await client.chat.completions.stream({ model: "m", messages: [HI] }).done();
  expect([await inner.outlines(), await outer.outlines()]).toEqual([[HELLO], [HELLO]]);
});

it("refuses to wrap without an agent's name", async () => {
  const { plain, spotcheck } = await setUp(chat, []);
  expect(() => captureOpenAI(plain, spotcheck, {} as never)).toThrow(/agentName/);
});

describe("a turn whose history OpenAI keeps", () => {
  const script = [
    { id: "r1", toolCalls: [lookUp(1)] },
    { id: "r2", text: "Done" },
  ];
  const input = [{ type: "function_call_output", call_id: "c1", output: "found" }];

  async function turn(client, first: object, second: object) {
    await consume(client.responses.create({ instructions: "Help.", input: "Hi", ...first }));
    await consume(client.responses.create({ input, ...second }));
  }

  it.each([
    [{}, { previous_response_id: "r1" }],
    [{ stream: true }, { stream: true, previous_response_id: "r1" }],
    [{ conversation: "c" }, { conversation: { id: "c" } }],
  ])("is one whole run, with %j and %j", async (first, second) => {
    const { client, outlines } = await setUp(responses, script);
    await turn(client, first, second);
    const sent = ["system: Help.", "user: Hi"];
    expect(await outlines()).toEqual([{ status: "completed", sent, said: LOOKED_UP }]);
  });

  it("is sampled as a whole", async () => {
    const scripts = Array.from({ length: 40 }, () => script).flat();
    const config = { options: { sampleRate: 0.5 } };
    const { client, outlines, spotcheck } = await setUp(responses, scripts, config);
    for (let count = 0; count < 40; count++) await turn(client, {}, { previous_response_id: "r1" });
    const judged = (await outlines()).map(({ said }) => said);
    expect(judged).toEqual(judged.map(() => LOOKED_UP));
    const { counts } = await spotcheck.status();
    expect(counts).toEqual({ admitted: judged.length, "not-sampled": 40 - judged.length });
  });

  it("is counted, not judged, when its start was not seen", async () => {
    const { client, spotcheck, runs } = await setUp(responses, script);
    await client.responses.create({ input, previous_response_id: "elsewhere" });
    await client.responses.create({ input, previous_response_id: "r1" });
    expect(await runs()).toEqual([]);
    expect((await spotcheck.status()).counts).toEqual({ "invalid:missing-history": 1 });
  });
});

it("joins Mistral's deltas, which are lists of parts", async () => {
  const text = (text) => [{ type: "text", text }];
  const thinking = (words) => [{ type: "thinking", thinking: text(words) }];
  const deltas = ["", thinking("Let me "), thinking("see."), text("Hello "), "there"];
  const { url } = await loopback((_, response) => {
    chat.write(
      response,
      deltas.map((content) => ({ choices: [{ delta: { content } }] })),
    );
    chat.write(response, [{ choices: [{ delta: {}, finish_reason: "stop" }] }]);
    response.end();
  });
  const { client, runs } = wrapped(chat, url);
  await consume(chat.ask(client, [HI], true));
  expect((await runs())[0].inputs.modelResponse.messages[0].parts).toEqual([
    { type: "reasoning", content: "Let me see." },
    { type: "text", content: "Hello there" },
  ]);
});
