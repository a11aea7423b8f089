import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { LegacyOpenTelemetry, OpenTelemetry } from "@ai-sdk/otel";
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { generateText, isStepCount, streamText, tool } from "ai";
import OpenAI from "openai";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { answerOf, outline } from "../../../../tests/support/captured-runs.js";
import { loopback, sendJson } from "../../../../tests/support/loopback.js";
import { responsesReply, sendOpenAI } from "../../../../tests/support/openai-replies.js";
import { tracing } from "../../test/tracing.js";

const EXPECTED = {
  status: "completed",
  sent: ["system: Be brief.", "user: Weather?"],
  said: ['call weather {"city":"Oslo"}', "result c1: rain", "assistant: Rain."],
};

async function openAiServer() {
  const replies = [
    { toolCalls: [{ id: "c1", name: "weather", arguments: { city: "Oslo" } }] },
    "Rain.",
  ];
  return (await loopback((request, response) => sendOpenAI(request, response, replies.shift())))
    .url;
}

describe.each([
  ["GenAI spans", OpenTelemetry],
  ["older spans", LegacyOpenTelemetry],
])("the AI SDK's %s", (_, Integration) => {
  it.each([
    ["generateText", generateText],
    ["streamText", (options) => streamText(options).consumeStream()],
  ])("give one run for a tool loop of %s", async (_, generate) => {
    const { tracer, runs } = tracing();
    await generate({
      model: createOpenAICompatible({ name: "local", baseURL: await openAiServer() })("m"),
      instructions: "Be brief.",
      prompt: "Weather?",
      tools: {
        weather: tool({ inputSchema: z.object({ city: z.string() }), execute: () => "rain" }),
      },
      stopWhen: isStepCount(5),
      telemetry: { functionId: "support", integrations: [new Integration({ tracer })] },
    });
    const all = await runs();
    expect(all.map(outline)).toEqual([EXPECTED]);
    expect(all[0]).toMatchObject({
      agentName: "support",
      usage: { inputTokens: 200, outputTokens: 20 },
      tools: [{ name: "weather", parameters: { required: ["city"] } }],
    });
  });
});

function instrument(tracerProvider) {
  const instrumentation = new OpenAIInstrumentation({ tracerProvider });
  instrumentation.manuallyInstrument(OpenAI);
  onTestFinished(() => instrumentation.disable());
}

it("OpenInference's spans give one run for a hand-written loop", async () => {
  const { provider, runs } = tracing({ options: { agentName: "support" } });
  instrument(provider);
  const client = new OpenAI({ baseURL: await openAiServer(), apiKey: "test" });
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Weather?" },
  ];
  const request = {
    model: "m",
    messages,
    tools: [{ type: "function", function: { name: "weather" } }],
  };
  const { choices } = await client.chat.completions.create(request);
  messages.push(choices[0].message, { role: "tool", tool_call_id: "c1", content: "rain" });
  await client.chat.completions.create(request);
  const all = await runs();
  expect(all.map(outline)).toEqual([EXPECTED]);
  expect(all[0]).toMatchObject({ agentName: "support", tools: [{ name: "weather" }] });
});

describe.each([
  ["the raw reply", {}],
  ["the raw reply cut short", { attributeValueLengthLimit: 100 }],
])("OpenInference's spans with %s", (_, spanLimits) => {
  it.each([
    ["web_search", { id: "ws_1", action: { type: "search", query: "Oslo" } }],
    ["file_search", { id: "fs_1", queries: ["Oslo"] }],
    ["file_search", { id: "fs_1", queries: ["Oslo"], results: [{ text: "Wet." }] }],
  ])("give a run with a hosted %s: %j", async (name, item) => {
    const { provider, runs } = tracing({ options: { agentName: "support" }, spanLimits });
    instrument(provider);
    const reply = responsesReply("Rain.");
    const output = [{ type: `${name}_call`, status: "completed", ...item }, ...reply.output];
    const { url } = await loopback((_, response) => sendJson(response, { ...reply, output }));
    await new OpenAI({ baseURL: url, apiKey: "test" }).responses.create({
      model: "m",
      input: "Weather?",
    });
    const all = await runs();
    expect(all.map(answerOf)).toEqual([{ text: "Rain.", calls: [[name, expect.anything()]] }]);
    expect(JSON.stringify(all[0].inputs).includes("Wet.")).toBe("results" in item);
  });
});

describe("the Anthropic SDK's own spans", () => {
  async function runTools({ provider }, traces) {
    const replies = [
      {
        content: [{ type: "tool_use", id: "c1", name: "weather", input: { city: "Oslo" } }],
        stop_reason: "tool_use",
      },
      { content: [{ type: "text", text: "Rain." }], stop_reason: "end_turn" },
    ];
    const message = {
      id: "m",
      type: "message",
      role: "assistant",
      model: "m",
      usage: { input_tokens: 9, output_tokens: 1 },
    };
    const { url } = await loopback((_, response) =>
      sendJson(response, { ...message, ...replies.shift() }),
    );
    const client = new Anthropic({
      baseURL: url,
      apiKey: "test",
      openTelemetry: { tracerProvider: provider, traces },
    });
    await client.beta.messages.toolRunner({
      model: "m",
      max_tokens: 100,
      system: "Be brief.",
      messages: [{ role: "user", content: "Weather?" }],
      tools: [
        betaTool({
          name: "weather",
          description: "Forecast",
          inputSchema: { type: "object" },
          run: () => "rain",
        }),
      ],
    });
  }

  it("give one run for its tool runner", async () => {
    const rig = tracing();
    await runTools(rig, { contentMode: "content" });
    expect(await rig.outlines()).toEqual([EXPECTED]);
  });

  it("are counted, with a hint, while content is off", async () => {
    const rig = tracing();
    await runTools(rig, true);
    expect(await rig.counts()).toEqual({ "invalid:no-content": 1 });
    expect(rig.errors[0].message).toContain("ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE");
  });
});
