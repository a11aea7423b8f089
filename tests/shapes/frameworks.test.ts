import { once } from "node:events";
import { createServer } from "node:http2";
import { crc32 } from "node:zlib";
import {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import {
  AIMessage,
  AIMessageChunk,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  SystemMessage,
} from "@langchain/core/messages";
import { ChatGenerationChunk } from "@langchain/core/outputs";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { tool as langChainTool } from "@langchain/core/tools";
import { MemorySaver } from "@langchain/langgraph";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { createSpotcheck, defineJudge } from "@spotcheck/core";
import { generateText, stepCountIs, streamText } from "ai";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { loopback, sendJson } from "../support/loopback.ts";
import { read, viaJson } from "./read.ts";

vi.stubEnv("LANGSMITH_TRACING", "false");
vi.stubEnv("MASTRA_TELEMETRY_DISABLED", "1");
vi.stubEnv("MASTRA_OFFLINE", "1");

// Each framework runs the same turn: one tool works, the next throws, and the agent answers.
const REQUEST = "Hold a red scarf for me.";
const ANSWER = "It is held.";
const CALLS = [
  { id: "c1", name: "find", args: { item: "red scarf" } },
  { id: "c2", name: "hold", args: { item: "S-1" } },
];
const TURN = {
  request: REQUEST,
  calls: [
    ["find", CALLS[0].args, "ok"],
    ["hold", CALLS[1].args, expect.stringMatching(/^failed: .*Holds are closed/s)],
  ],
  answer: ANSWER,
};
const schema = z.object({ item: z.string() });
const find = async () => "S-1 is in stock";
const hold = async () => {
  throw new Error("Holds are closed");
};

function expectTurn(messages, response, turn = TURN) {
  for (const copy of [(value) => value, viaJson, JSON.stringify]) {
    const sent = typeof messages === "string" ? messages : copy(messages);
    expect(read({ messages: sent, ...(response && { response: copy(response) }) })).toEqual(turn);
  }
}

async function recorded(run) {
  let seen: unknown;
  const evaluate = (_, context) => {
    seen = context.run;
    return { score: 100 };
  };
  const spotcheck = createSpotcheck({ judges: [defineJudge({ name: "recorder", evaluate })] });
  await spotcheck.evaluate({ id: "r", agentName: "shop", messages: REQUEST, ...run });
  await spotcheck.close();
  return seen;
}

describe("LangChain and LangGraph", () => {
  class Scripted extends BaseChatModel {
    #calls = 0;
    _llmType() {
      return "scripted";
    }
    bindTools = () => this;
    async _generate() {
      const call = CALLS[this.#calls++ % 3];
      const usage_metadata = { input_tokens: 9, output_tokens: 2, total_tokens: 11 };
      const message = new AIMessage({
        content: call ? "" : ANSWER,
        tool_calls: call ? [{ ...call, id: `c${this.#calls}` }] : [],
        usage_metadata,
      });
      return { generations: [{ text: "", message }] };
    }
    async *_streamResponseChunks(_messages, _options, manager) {
      const call = CALLS[this.#calls++ % 3];
      const written = JSON.stringify(call?.args ?? "");
      const pieces = call
        ? [
            { id: call.id, name: call.name, args: written.slice(0, 5) },
            { args: written.slice(5) },
          ].map((piece) => ({ content: "", tool_call_chunks: [{ ...piece, index: 0 }] }))
        : ["It is", " held."].map((content) => ({ content }));
      for (const fields of pieces) {
        const chunk = new ChatGenerationChunk({
          text: fields.content,
          message: new AIMessageChunk(fields),
        });
        yield chunk;
        await manager?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, {
          chunk,
        });
      }
    }
  }
  const tools = Object.entries({ find, hold }).map(([name, run]) =>
    langChainTool(run, { name, description: "Shop.", schema }),
  );
  const graph = (options = {}) => createReactAgent({ llm: new Scripted({}), tools, ...options });
  const input = { messages: [new SystemMessage("Be brief."), new HumanMessage(REQUEST)] };

  it("reads a graph's state, its messages and their stored form", async () => {
    const state = await graph().invoke(input);
    expectTurn(input, state);
    expectTurn(REQUEST, state.messages);
    expectTurn(state);
    expectTurn(mapChatMessagesToStoredMessages(state.messages));
    expectTurn({ messages: [["user", REQUEST]] }, state.messages.slice(2));
  });

  it("takes a checkpoint's earlier turns as background", async () => {
    const [agent, thread] = [
      graph({ checkpointer: new MemorySaver() }),
      { configurable: { thread_id: "t" } },
    ];
    await agent.invoke({ messages: "An earlier request." }, thread);
    expectTurn(REQUEST, await agent.invoke({ messages: REQUEST }, thread));
    expectTurn(REQUEST, await agent.getState(thread));
  });

  it.each(["values", "updates", "messages"])("reads a graph's stream of %s", async (streamMode) => {
    expectTurn(input, await Array.fromAsync(await graph().stream(input, { streamMode })));
  });

  it("reads a prompt, a model's chunks, its usage and the tools", async () => {
    const prompt = await ChatPromptTemplate.fromMessages([["human", "{it}"]]).invoke({
      it: REQUEST,
    });
    const chunks = await Array.fromAsync(await new Scripted({}).stream(prompt));
    const asked = { request: REQUEST, calls: [["find", CALLS[0].args, "open"]], answer: "" };
    expectTurn(prompt, chunks, asked);
    expectTurn(prompt, chunks[0].concat(chunks[1]), asked);
    expect(
      await recorded({ response: await new Scripted({}).invoke(prompt), tools }),
    ).toMatchObject({
      usage: { inputTokens: 9, outputTokens: 2 },
      tools: [{ name: "find", parameters: { required: ["item"] } }, { name: "hold" }],
    });
  });
});

describe("Gemini", () => {
  const usageMetadata = { promptTokenCount: 9, candidatesTokenCount: 2, thoughtsTokenCount: 5 };
  const reply = (...parts) => ({
    candidates: [{ content: { role: "model", parts } }],
    usageMetadata,
  });
  const REPLIES = [
    ...CALLS.map(({ name, args }) => [
      reply({ functionCall: { name, args }, thoughtSignature: "AAAA" }),
    ]),
    [
      reply({ text: "It failed.", thought: true }, { text: "It is" }),
      {
        ...reply(),
        candidates: [{ ...reply({ text: " held." }).candidates[0], finishReason: "STOP" }],
      },
    ],
  ];
  const declarations = {
    functionDeclarations: CALLS.map(({ name }) => ({
      name,
      parametersJsonSchema: { type: "object" },
    })),
  };
  const shop = {
    tool: async () => declarations,
    callTool: async (calls) =>
      calls.map(({ name }) => ({
        functionResponse: {
          name,
          response: name === "find" ? { output: "S-1" } : { error: "Holds are closed" },
        },
      })),
  };
  const request = {
    model: "m",
    contents: REQUEST,
    config: { tools: [shop], systemInstruction: "Be brief." },
  };

  async function client(replies = REPLIES) {
    const { url, requests } = await loopback(({ url: path }, response) => {
      const chunks = replies[requests.length - 1];
      if (path.includes("stream"))
        return response.end(chunks.map((each) => `data: ${JSON.stringify(each)}\n\n`).join(""));
      const parts = chunks.flatMap((each) => each.candidates?.[0].content?.parts ?? []);
      return sendJson(response, chunks.length > 1 ? reply(...parts) : chunks[0]);
    });
    return new GoogleGenAI({ apiKey: "test", httpOptions: { baseUrl: url } });
  }

  it("reads a response with the calls that the SDK ran, and writes no warning", async () => {
    const response = await (await client()).models.generateContent(request);
    const warn = vi.spyOn(console, "warn");
    expectTurn(request, response);
    expect(warn).not.toHaveBeenCalled();
    expect(await recorded({ response, tools: [declarations, { googleSearch: {} }] })).toMatchObject(
      {
        usage: { inputTokens: 9, outputTokens: 7 },
        tools: [
          { name: "find", parameters: { type: "object" } },
          { name: "hold" },
          { name: "googleSearch" },
        ],
      },
    );
  });

  it("reads a stream, and a chat's history", async () => {
    expectTurn(
      REQUEST,
      await Array.fromAsync(await (await client()).models.generateContentStream(request)),
    );
    const chat = (await client()).chats.create(request);
    await chat.sendMessage({ message: REQUEST });
    expectTurn(chat.getHistory());
  });

  it("joins the chunks in the history of a chat that streams", async () => {
    const chat = (await client(REPLIES.slice(2))).chats.create({ model: "m" });
    await Array.fromAsync(await chat.sendMessageStream({ message: REQUEST }));
    expectTurn(chat.getHistory(), undefined, { ...TURN, calls: [] });
  });

  it.each([
    { promptFeedback: { blockReason: "SAFETY" } },
    { candidates: [{ finishReason: "SAFETY" }] },
  ])("takes the safety block %j for no answer", async (blocked) => {
    const response = await (await client([[blocked]])).models.generateContent({
      model: "m",
      contents: REQUEST,
    });
    expectTurn(REQUEST, response, { request: REQUEST, calls: [], answer: "" });
  });
});

describe("Bedrock", () => {
  /** One frame of AWS's event stream. */
  function frame(event) {
    const [[type, body]] = Object.entries(event);
    const headers = Object.entries({ ":event-type": type, ":message-type": "event" }).map(
      ([name, text]) =>
        Buffer.from([name.length, ...Buffer.from(name), 7, 0, text.length, ...Buffer.from(text)]),
    );
    const word = (count) => Buffer.from(count.toString(16).padStart(8, "0"), "hex");
    const checked = (...pieces) => Buffer.concat([...pieces, word(crc32(Buffer.concat(pieces)))]);
    const [head, payload] = [Buffer.concat(headers), Buffer.from(JSON.stringify(body))];
    return checked(
      checked(word(head.length + payload.length + 16), word(head.length)),
      head,
      payload,
    );
  }

  async function send(command, body) {
    const server = createServer((request, response) =>
      request.resume().on("end", () => response.end(body)),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    const client = new BedrockRuntimeClient({
      endpoint: `http://127.0.0.1:${server.address().port}`,
      region: "eu-west-1",
      credentials: { accessKeyId: "test", secretAccessKey: "test" },
    });
    onTestFinished(() => {
      client.destroy();
      server.close();
    });
    return client.send(command);
  }

  const [first, second] = CALLS.map(({ id, name, args }) => ({ toolUseId: id, name, input: args }));
  const result = (toolUseId, block, status) => ({
    role: "user",
    content: [{ toolResult: { toolUseId, content: [block], status } }],
  });
  const request = {
    modelId: "m",
    system: [{ text: "Be brief." }, { cachePoint: { type: "default" } }],
    toolConfig: {
      tools: [{ toolSpec: { name: "find", inputSchema: { json: { type: "object" } } } }],
    },
    messages: [
      {
        role: "user",
        content: [
          { text: REQUEST },
          { image: { format: "png", source: { bytes: new Uint8Array(4) } } },
        ],
      },
      { role: "assistant", content: [{ toolUse: first }] },
      result("c1", { json: { sku: "S-1" } }, "success"),
      { role: "assistant", content: [{ toolUse: second }] },
      result("c2", { text: "Holds are closed" }, "error"),
    ],
  };
  const usage = { inputTokens: 9, outputTokens: 2, totalTokens: 15, cacheReadInputTokens: 4 };

  it("reads the last request of a loop, and its response", async () => {
    const content = [
      { reasoningContent: { reasoningText: { text: "It failed." } } },
      { text: ANSWER },
    ];
    const body = {
      output: { message: { role: "assistant", content } },
      stopReason: "end_turn",
      usage,
    };
    const response = await send(new ConverseCommand(request), JSON.stringify(body));
    expectTurn(request, response);
    expect(await recorded({ response, tools: request.toolConfig })).toMatchObject({
      usage: { inputTokens: 13, outputTokens: 2, cacheReadTokens: 4 },
      tools: [{ name: "find", parameters: { type: "object" } }],
    });
  });

  it("reads a stream", async () => {
    const delta = (contentBlockIndex, piece) => ({
      contentBlockDelta: { contentBlockIndex, delta: piece },
    });
    const events = [
      { messageStart: { role: "assistant" } },
      ...["Look", "ing."].map((text) => delta(0, { text })),
      {
        contentBlockStart: {
          contentBlockIndex: 1,
          start: { toolUse: { toolUseId: "c1", name: "find" } },
        },
      },
      ...['{"item":', '"red scarf"}'].map((input) => delta(1, { toolUse: { input } })),
      { messageStop: { stopReason: "tool_use" } },
    ];
    const { stream } = await send(
      new ConverseStreamCommand(request),
      Buffer.concat(events.map(frame)),
    );
    expectTurn(REQUEST, await Array.fromAsync(stream), {
      request: REQUEST,
      calls: [["find", CALLS[0].args, "open"]],
      answer: "Looking.",
    });
  });
});

/** A model of the AI SDK's second specification, which Mastra takes too. */
function scriptedModel() {
  let calls = 0;
  const usage = { inputTokens: 9, outputTokens: 2, totalTokens: 11 };
  function next() {
    const call = CALLS[calls++];
    const asks = call && {
      type: "tool-call",
      toolCallId: call.id,
      toolName: call.name,
      input: JSON.stringify(call.args),
    };
    return { asks, finishReason: call ? "tool-calls" : "stop", usage, warnings: [] };
  }
  const deltas = ["It is", " held."].map((delta) => ({ type: "text-delta", id: "t", delta }));
  return {
    specificationVersion: "v2",
    provider: "scripted",
    modelId: "m",
    supportedUrls: {},
    async doGenerate() {
      const { asks, ...end } = next();
      return { content: [asks ?? { type: "text", text: ANSWER }], ...end };
    },
    async doStream() {
      const { asks, ...end } = next();
      const said = asks
        ? [asks]
        : [{ type: "text-start", id: "t" }, ...deltas, { type: "text-end", id: "t" }];
      return { stream: ReadableStream.from([...said, { type: "finish", ...end }]) };
    },
  };
}

const toolSet = (make = (tool) => tool) =>
  Object.fromEntries(
    Object.entries({ find, hold }).map(([id, execute]) => [
      id,
      make({ id, description: "Shop.", inputSchema: schema, execute }),
    ]),
  );

describe("Mastra", () => {
  async function agent() {
    const [{ Agent }, { createTool }] = await Promise.all([
      import("@mastra/core/agent"),
      import("@mastra/core/tools"),
    ]);
    return new Agent({
      id: "shop",
      name: "shop",
      instructions: "Be brief.",
      model: scriptedModel(),
      tools: toolSet(createTool),
    });
  }

  it("reads a result, its messages, and what a scorer gets", async () => {
    const result = await (await agent()).generate(REQUEST, { returnScorerData: true });
    expectTurn(REQUEST, result);
    expectTurn(REQUEST, result.response.uiMessages);
    expectTurn(result.messages);
    expectTurn(result.scoringData.input, result.scoringData.output);
  });

  it("reads a stream", async () => {
    const { fullStream } = await (await agent()).stream(REQUEST);
    expectTurn(REQUEST, await Array.fromAsync(fullStream));
  });
});

describe("the AI SDK", () => {
  vi.stubGlobal("AI_SDK_LOG_WARNINGS", false);
  const settings = () => ({
    model: scriptedModel(),
    prompt: REQUEST,
    tools: toolSet(),
    stopWhen: stepCountIs(3),
  });

  it("reads a result, and both kinds of stream", async () => {
    const result = await generateText(settings());
    expect(read({ messages: REQUEST, response: result })).toEqual(TURN);
    const chunks = await Array.fromAsync(streamText(settings()).fullStream);
    expect(read({ messages: REQUEST, response: chunks })).toEqual(TURN);
    const ui = streamText(settings()).toUIMessageStream({ onError: String });
    expectTurn(REQUEST, await Array.fromAsync(ui));
  });

  it("reads a result that went through JSON, which loses what an error said", async () => {
    const { calls, answer } = read({
      messages: REQUEST,
      response: viaJson(await generateText(settings())),
    });
    expect([calls.map((call) => call[2].slice(0, 6)), answer]).toEqual([["ok", "failed"], ANSWER]);
  });
});
