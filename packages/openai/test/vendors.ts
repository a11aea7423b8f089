import OpenAI from "openai";
import {
  chatChunks,
  responsesEvents,
  sendOpenAI,
  writeEvents,
} from "../../../tests/support/openai-replies.ts";
import type { Vendor } from "../../../tests/support/test-capture.ts";
import { captureOpenAI, openaiModel } from "../src/index.js";

export const chat: Vendor = {
  connect: (baseURL) => new OpenAI({ baseURL, apiKey: "test", maxRetries: 0 }),
  capture: captureOpenAI,
  judgeModel: (client) => openaiModel({ model: "m", client }),
  send: sendOpenAI,
  chunks: chatChunks,
  write: writeEvents,
  ask: (client, messages, stream) =>
    client.chat.completions.create({ model: "m", messages, stream }),
  toolStep: ({ id, name, arguments: args }, content) => [
    {
      role: "assistant",
      tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }],
    },
    { role: "tool", tool_call_id: id, content },
  ],
  abort: (stream) => stream.controller.abort(),
};

export const responses: Vendor = {
  ...chat,
  judgeModel: (client) => openaiModel({ model: "m", client, api: "responses" }),
  chunks: responsesEvents,
  ask: (client, input, stream) => client.responses.create({ model: "m", input, stream }),
  toolStep: ({ id: call_id, name, arguments: args }, output) => [
    { type: "function_call", call_id, name, arguments: JSON.stringify(args) },
    { type: "function_call_output", call_id, output },
  ],
};
