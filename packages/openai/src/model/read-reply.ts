import type { UncheckedReply } from "@spotcheck/core/adapter";
import type { ChatCompletion } from "openai/resources/chat/completions";
import type { Response } from "openai/resources/responses/responses";

export function readCompletion({ choices, usage }: ChatCompletion): UncheckedReply | undefined {
  if (!choices[0]) return undefined;
  const { message, finish_reason: reason } = choices[0];
  const isRefused = Boolean(message.refusal) || reason === "content_filter";
  return {
    text: message.refusal || contentText(message.content),
    finish: isRefused ? "refused" : reason === "length" ? "truncated" : "complete",
    usage: {
      inputTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
      cacheReadTokens: usage?.prompt_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
    },
  };
}

/** Some compatible servers answer with parts, to set thinking apart from text. */
function contentText(content: string | null | { type: string; text?: string }[]): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export function readResponse(
  response: Response,
  maxOutputTokens: number,
): UncheckedReply | undefined {
  const { output, status, incomplete_details: incomplete, usage } = response;
  if (status === "queued" || status === "in_progress" || status === "cancelled") return undefined;
  // Commentary is what a model says on its way to the answer.
  const parts = output.flatMap((item) =>
    item.type === "message" && item.phase !== "commentary" ? item.content : [],
  );
  const isRefused =
    parts.some((part) => part.type === "refusal") || incomplete?.reason === "content_filter";
  // Ollama calls a cut-off reply completed.
  const isCutOff = status === "incomplete" || (usage?.output_tokens ?? 0) >= maxOutputTokens;
  return {
    text: parts.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join(""),
    finish: isRefused ? "refused" : isCutOff ? "truncated" : "complete",
    usage: {
      inputTokens: usage?.input_tokens,
      outputTokens: usage?.output_tokens,
      cacheReadTokens: usage?.input_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
    },
  };
}
