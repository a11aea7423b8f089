import { hash } from "node:crypto";
import type { JudgeModel, ModelReply, ModelRequest } from "./model.js";

/** Keeps model replies that led to a verdict. `fileCache` is a ready-made one. */
export interface ResponseCache {
  /** True to fail with `cache-miss` instead of calling a model. */
  readonly replayOnly?: boolean | undefined;
  get(key: string): Promise<ModelReply | undefined>;
  set(key: string, reply: ModelReply): Promise<void>;
}

/** Covers everything that shapes a reply. */
export function requestKey(model: JudgeModel, request: ModelRequest): string {
  const { provider, modelId, maxOutputTokens, settings } = model;
  const { system, prompt, schema } = request;
  return hash(
    "sha256",
    JSON.stringify([provider, modelId, maxOutputTokens, settings, system, prompt, schema]),
  );
}
