import type { Span, SpanData } from "@openai/agents";

export type AnySpan = Span<SpanData>;

/** What a model's span says, on either API. Spans hold none of it when content is off. */
export interface ModelStep {
  input?: unknown;
  output?: unknown;
  system?: unknown;
  model?: string | undefined;
  tools?: { name?: string }[] | undefined;
  usage?: { input_tokens?: number; output_tokens?: number } | undefined;
  /** A hosted MCP tool is waiting for leave to run. */
  awaitsApproval?: boolean;
}

export function modelStep({ spanData: data }: AnySpan): ModelStep | undefined {
  if (data.type === "response") {
    const { instructions: system, tools, usage, output, model } = data._response ?? {};
    const awaitsApproval = output?.some(
      ({ type }: { type: string }) => type === "mcp_approval_request",
    );
    return {
      input: data._input,
      output: output && data._response,
      system,
      model,
      tools,
      usage,
      awaitsApproval,
    };
  }
  if (data.type !== "generation") return undefined;
  // On Chat Completions, the output is a list of one whole completion.
  const completion = data.output?.find((item) => item.choices);
  const { prompt_tokens: input_tokens, completion_tokens: output_tokens } = completion?.usage ?? {};
  return {
    input: data.input,
    model: completion?.model || data.model,
    output: completion ?? data.output,
    usage: data.usage ?? { input_tokens, output_tokens },
  };
}
