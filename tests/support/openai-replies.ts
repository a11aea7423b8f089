// Valid replies of OpenAI's Chat Completions and Responses APIs, for loopback servers.
import type { ServerResponse } from "node:http";
import { type Received, sendJson } from "./loopback.ts";

export interface Said {
  text?: string;
  toolCalls?: { id: string; name: string; arguments: unknown }[];
  finish?: "complete" | "truncated" | "refused";
  /** Default: 100 and 10 tokens. Null leaves usage out. */
  usage?: { inputTokens: number; outputTokens: number } | null;
  id?: string;
}

function complete(said: string | Said) {
  const usage = { inputTokens: 100, outputTokens: 10 };
  const fields: Said = typeof said === "string" ? { text: said } : said;
  return { text: "", toolCalls: [], finish: "complete", usage, ...fields };
}

const pieces = (text: string) => text.match(/.{1,4}/gsu) ?? [];

export function chatReply(said: string | Said) {
  const { text, toolCalls, finish, usage, id = "chatcmpl-1" } = complete(said);
  const calls = toolCalls.map(({ id, name, arguments: args }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const message = {
    role: "assistant",
    content: finish === "refused" ? null : text || null,
    refusal: finish === "refused" ? text : null,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
  const reason = finish === "truncated" ? "length" : calls.length > 0 ? "tool_calls" : "stop";
  return {
    id,
    object: "chat.completion",
    created: 1,
    model: "test",
    choices: [{ index: 0, message, logprobs: null, finish_reason: reason }],
    usage: usage
      ? {
          prompt_tokens: usage.inputTokens,
          completion_tokens: usage.outputTokens,
          total_tokens: usage.inputTokens + usage.outputTokens,
        }
      : undefined,
  };
}

export function chatChunks(said: string | Said) {
  const { choices, usage, ...head } = chatReply(said);
  const { message, finish_reason } = choices[0] as (typeof choices)[number];
  const base = { ...head, object: "chat.completion.chunk" };
  const chunk = (delta: object, reason: string | null = null) => ({
    ...base,
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  return [
    chunk({ role: "assistant" }),
    ...pieces(message.content ?? "").map((content) => chunk({ content })),
    ...pieces(message.refusal ?? "").map((refusal) => chunk({ refusal })),
    ...(message.tool_calls ?? []).flatMap((call, index) => [
      chunk({ tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] }),
      ...pieces(call.function.arguments).map((piece) =>
        chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
      ),
    ]),
    chunk({}, finish_reason),
    { ...base, choices: [], usage },
  ];
}

export function responsesReply(said: string | Said) {
  const { text, toolCalls, finish, usage, id = "resp_1" } = complete(said);
  const part =
    finish === "refused"
      ? { type: "refusal", refusal: text }
      : { type: "output_text", text, annotations: [] };
  const status = "completed";
  const message = { type: "message", id: `msg_${id}`, role: "assistant", status, content: [part] };
  const calls = toolCalls.map(({ id, name, arguments: args }) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: id,
    name,
    arguments: JSON.stringify(args),
    status,
  }));
  return {
    id,
    object: "response",
    created_at: 1,
    model: "test",
    status: finish === "truncated" ? "incomplete" : status,
    error: null,
    incomplete_details: finish === "truncated" ? { reason: "max_output_tokens" } : null,
    output: [...(text ? [message] : []), ...calls],
    usage: usage
      ? {
          input_tokens: usage.inputTokens,
          input_tokens_details: { cached_tokens: 0 },
          output_tokens: usage.outputTokens,
          output_tokens_details: { reasoning_tokens: 0 },
          total_tokens: usage.inputTokens + usage.outputTokens,
        }
      : undefined,
  };
}

export function responsesEvents(said: string | Said) {
  const response = responsesReply(said);
  const opened = { ...response, status: "in_progress", output: [], usage: undefined };
  const events: { type: string; [key: string]: unknown }[] = [
    { type: "response.created", response: opened },
  ];
  response.output.forEach((item, output_index) => {
    const at = { output_index, item_id: item.id };
    const empty = "content" in item ? { content: [] } : { arguments: "" };
    events.push({ type: "response.output_item.added", output_index, item: { ...item, ...empty } });
    if ("content" in item) {
      const part = { type: "output_text", text: "", annotations: [] };
      events.push({ type: "response.content_part.added", ...at, content_index: 0, part });
      for (const delta of pieces(complete(said).text)) {
        events.push({ type: "response.output_text.delta", ...at, content_index: 0, delta });
      }
    } else {
      for (const delta of pieces(item.arguments)) {
        events.push({ type: "response.function_call_arguments.delta", ...at, delta });
      }
    }
    events.push({ type: "response.output_item.done", output_index, item });
  });
  events.push({ type: `response.${response.status}`, response });
  return events.map((event, sequence_number) => ({ ...event, sequence_number }));
}

/** Starts a stream of server-sent events, and leaves it open. */
export function writeEvents(response: ServerResponse, events: readonly object[]) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    const name = "type" in event ? `event: ${event.type}\n` : "";
    response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
  }
}

/** Answers in the API that the request used, as a stream if it asked for one. */
export function sendOpenAI(request: Received, response: ServerResponse, said: string | Said) {
  const isChat = request.url.includes("/chat/completions");
  if (!request.json.stream) {
    return sendJson(response, isChat ? chatReply(said) : responsesReply(said));
  }
  writeEvents(response, isChat ? chatChunks(said) : responsesEvents(said));
  response.end(isChat ? "data: [DONE]\n\n" : "");
}
