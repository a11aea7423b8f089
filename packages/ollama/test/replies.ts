// Valid replies of Ollama's chat API, for loopback servers.
import type { ServerResponse } from "node:http";
import { type Received, sendJson } from "../../../tests/support/loopback.ts";
import type { Said } from "../../../tests/support/openai-replies.ts";

export function chatResponse(said: Said) {
  const { text = "", toolCalls, finish, usage = { inputTokens: 100, outputTokens: 10 } } = said;
  const calls = toolCalls?.map(({ id, ...call }) => ({ id, function: call }));
  return {
    model: "test",
    message: { role: "assistant", content: text, tool_calls: calls },
    done: true,
    done_reason: finish === "truncated" ? "length" : "stop",
    prompt_eval_count: usage?.inputTokens,
    eval_count: usage?.outputTokens,
  };
}

export function chatChunks(said: Said) {
  const { message, ...last } = chatResponse(said);
  const empty = { role: "assistant", content: "" };
  const chunk = (fields: object) => ({
    model: "test",
    message: { ...empty, ...fields },
    done: false,
  });
  return [
    ...(message.content.match(/.{1,4}/gsu) ?? []).map((content) => chunk({ content })),
    ...(message.tool_calls ?? []).map((call) => chunk({ tool_calls: [call] })),
    { ...last, message: empty },
  ];
}

/** Starts a stream of JSON Lines, and leaves it open. */
export function writeLines(response: ServerResponse, chunks: readonly object[]) {
  for (const chunk of chunks) response.write(`${JSON.stringify(chunk)}\n`);
}

export function sendOllama(request: Received, response: ServerResponse, said: Said) {
  if (!request.json.stream) return sendJson(response, chatResponse(said));
  writeLines(response, chatChunks(said));
  response.end();
}
