// Chat Completions on loopback, as JSON, a tool call or a stream. A GET tells what it has seen.
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { settings } from "../harness/probe.ts";

export interface Calls {
  total: number;
  mostOpen: number;
  bytes: number;
}

interface Schema {
  properties?: Record<string, { type?: string; enum?: unknown[] }>;
}

interface Request {
  model: string;
  stream?: boolean;
  response_format?: { json_schema: { schema: Schema } };
  tools?: { function: { name: string; parameters: Schema } }[];
}

const REASON = "The agent looked up the order, and its answer agrees with what the tools returned.";
const usage = { prompt_tokens: 4000, completion_tokens: 30, total_tokens: 4030 };

/** Each library has a schema of its own. The first choice of each is a pass. */
function verdictFor({ properties = {} }: Schema = {}): string {
  const fields = Object.entries(properties).map(([name, field]) => [
    name,
    field.enum?.[0] ?? (field.type === "boolean" || REASON),
  ]);
  return JSON.stringify(Object.fromEntries(fields));
}

function reply({ model, stream, tools, response_format }: Request, response: ServerResponse): void {
  const tool = tools?.[0]?.function;
  const call = tool && { name: tool.name, arguments: verdictFor(tool.parameters) };
  const message = call
    ? { role: "assistant", tool_calls: [{ id: "call_1", type: "function", function: call }] }
    : { role: "assistant", content: verdictFor(response_format?.json_schema.schema) };
  const choice = {
    index: 0,
    finish_reason: call ? "tool_calls" : "stop",
    [stream ? "delta" : "message"]: message,
  };
  const body = JSON.stringify({ id: "chatcmpl-1", created: 1, model, choices: [choice], usage });
  response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
}

const { mode } = settings<{ mode: "answer" | "hang" }>();
const calls: Calls = { total: 0, mostOpen: 0, bytes: 0 };
let open = 0;

const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
  if (request.method === "GET") return void response.end(JSON.stringify(calls));
  calls.total++;
  calls.bytes += Number(request.headers["content-length"]);
  calls.mostOpen = Math.max(calls.mostOpen, ++open);
  response.once("close", () => open--);
  if (mode === "hang") request.resume();
  else reply((await json(request)) as Request, response);
});

server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => {
  process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
});
process.once("disconnect", () => process.exit());
