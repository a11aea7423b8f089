import type { Case } from "@spotcheck/core";
import { replayOf } from "@spotcheck/core/adapter";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";

/** An experiment's case as the `messages` of Chat Completions. */
export function toOpenAIMessages({
  messages,
}: Pick<Case, "messages">): ChatCompletionMessageParam[] {
  const { system, turns } = replayOf(messages);
  const rest = turns.flatMap(({ role, text, calls }): ChatCompletionMessageParam[] => {
    if (calls.length === 0) return [{ role, content: text }];
    const tool_calls = calls.map(({ id, name, input }) => ({
      id,
      type: "function" as const,
      function: { name, arguments: JSON.stringify(input) },
    }));
    return [
      { role: "assistant", content: text || null, tool_calls },
      ...calls.map(({ id, output }) => ({
        role: "tool" as const,
        tool_call_id: id,
        content: output,
      })),
    ];
  });
  return system ? [{ role: "system", content: system }, ...rest] : rest;
}
