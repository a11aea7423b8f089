// A judge model for a company's own gateway, which has a protocol of its own.
import type { JudgeModel } from "@spotcheck/core";
import { httpModel } from "@spotcheck/core/adapter";

interface GatewayOptions {
  url: string;
  apiKey: string;
  model: string;
  maxOutputTokens?: number;
}

interface GatewayReply {
  output: string;
  stop: "end" | "limit" | "blocked";
  tokens?: { in: number; out: number };
}

const FINISHES = { end: "complete", limit: "truncated", blocked: "refused" } as const;

export function gatewayModel(options: GatewayOptions): JudgeModel {
  const { url, apiKey, model, maxOutputTokens = 1024 } = options;
  return httpModel({
    provider: "gateway",
    modelId: model,
    maxOutputTokens,
    async send({ system, prompt, schema }, signal) {
      const response = await fetch(`${url}/generate`, {
        method: "POST",
        headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
        body: JSON.stringify({ model, system, prompt, schema, limit: maxOutputTokens }),
        signal,
      });
      if (response.ok) return (await response.json()) as GatewayReply;
      const { status, headers } = response;
      throw Object.assign(new Error(await response.text()), { status, headers });
    },
    read: ({ output, stop, tokens }) => ({
      text: output,
      finish: FINISHES[stop],
      usage: { inputTokens: tokens?.in, outputTokens: tokens?.out },
    }),
    secrets: () => [apiKey],
  });
}
