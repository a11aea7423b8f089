import type { ServerResponse } from "node:http";
import { tool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { type Message, type RecordedRun, type SpotcheckConfig, toolCalls } from "@spotcheck/core";
import { z } from "zod";
import { capturedRuns, outline } from "../../../tests/support/captured-runs.ts";
import { loopback, type Received, sendJson } from "../../../tests/support/loopback.ts";
import {
  chatChunks,
  type Said,
  sendOpenAI,
  writeEvents,
} from "../../../tests/support/openai-replies.ts";
import { type CaptureLangChainOptions, captureLangChain } from "../src/index.ts";

process.env.LANGSMITH_TRACING = "false";

type Reply = string | Said | ((request: Received, response: ServerResponse) => unknown);
let replied = 0;

export function reply(request: Received, response: ServerResponse, said: string | Said) {
  const fields = typeof said === "string" ? { text: said } : said;
  sendOpenAI(request, response, { id: `reply-${++replied}`, ...fields });
}

/** A server that gives these replies in turn, and the last one from then on. */
export function provider(...replies: Reply[]) {
  return loopback((request, response) => {
    const next = (replies.length > 1 ? replies.shift() : replies[0]) ?? "";
    return typeof next === "function" ? next(request, response) : reply(request, response, next);
  });
}

export function modelAt(baseURL: string, fields: { useResponsesApi?: boolean } = {}) {
  const configuration = { baseURL };
  return new ChatOpenAI({
    model: "gpt-4o",
    apiKey: "sk-test",
    maxRetries: 0,
    configuration,
    ...fields,
  });
}

export const scripted = async (...replies: Reply[]) => modelAt((await provider(...replies)).url);

export const calls = (name: string, args: unknown = { city: "Oslo" }, id = "c1"): Said => ({
  toolCalls: [{ id, name, arguments: args }],
});

export const down: Reply = (_request, response) =>
  sendJson(response, { error: { message: "The server is down." } }, 500);

/** Streams "It is ra", and then nothing. */
export const stalls: Reply = (_request, response) =>
  writeEvents(response, chatChunks("It is raining.").slice(0, 3));

export const schema = z.object({ city: z.string() });
export const forecast = tool(({ city }) => `Rain in ${city}`, {
  name: "forecast",
  description: "The weather",
  schema,
});
export const book = tool(
  (): string => {
    throw new Error("No seat");
  },
  { name: "book", description: "Books a seat", schema },
);

export const ask = (content = "Weather?") => ({ messages: [{ role: "user", content }] });

export async function readAll<Chunk>(stream: AsyncIterable<Chunk> | Promise<AsyncIterable<Chunk>>) {
  const chunks: Chunk[] = [];
  for await (const chunk of await stream) chunks.push(chunk);
  return chunks;
}

export function capturing(config?: Partial<SpotcheckConfig>, options?: CaptureLangChainOptions) {
  const captured = capturedRuns(config);
  const callbacks = [captureLangChain(captured.spotcheck, options)];
  /** The one run since the last call. */
  async function run(): Promise<RecordedRun> {
    const [only, ...others] = await captured.runs();
    if (only && others.length === 0 && captured.errors.length === 0) return only;
    throw new Error(`${only ? others.length + 1 : 0} runs. ${captured.errors.join()}`);
  }
  return { ...captured, callbacks, run, said: async () => outline(await run()).said };
}

/** Each failed call, as `sub-agent/tool: error`. */
export function failures(run: RecordedRun): string[] {
  return toolCalls(run).flatMap(({ call, error, subAgent }) =>
    error ? `${subAgent ? `${subAgent.agentName}/` : ""}${call.name}: ${error}` : [],
  );
}

/** The sub-agents in brief. */
export function subAgentsOf({ subAgents = [] }: Pick<RecordedRun, "subAgents">): unknown[] {
  return subAgents.map((each) => {
    const modelResponse = { messages: each.response as Message[] };
    const brief = outline({ ...each, inputs: { messages: each.messages, modelResponse } } as never);
    const { agentName, toolCallId, subAgents: inner } = each;
    return { agentName, toolCallId, ...brief, ...(inner && { subAgents: subAgentsOf(each) }) };
  });
}
