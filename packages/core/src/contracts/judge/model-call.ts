import type { Usage } from "../run.js";
import type { JudgeModel, ModelReply, ModelRequest, ModelUsage } from "./model.js";

/** Model prices. `@spotcheck/prices` has a ready-made one. */
export interface Prices {
  /** What this usage costs in US dollars outside a batch, or undefined if the price is not known. */
  costUsd(model: Pick<JudgeModel, "provider" | "modelId">, usage: ModelUsage): number | undefined;
}

/** One call that a judge made, exactly as it was sent and answered. */
export interface ModelCall {
  readonly judge: string;
  /** `"provider:modelId"`. */
  readonly model: string;
  readonly request: ModelRequest;
  /** Absent when the call failed. */
  readonly reply?: ModelReply;
  /** True when the reply came from the cache. */
  readonly cached: boolean;
  /** Null when unknown. */
  readonly costUsd: number | null;
}

/** A call that a judge would make. */
export interface PlannedCall {
  /** `"provider:modelId"`. */
  readonly model: string;
  readonly request: ModelRequest;
  /** A rough guess: four bytes to a token, and a short reply. */
  readonly likely: Usage;
  /** What a budget would reserve: a token for each byte, and the whole output limit. */
  readonly atMost: Usage;
  /** Null when the price is unknown. */
  readonly likelyCostUsd: number | null;
  readonly maxCostUsd: number | null;
}

export interface Estimate {
  readonly judge: string;
  /** For one attempt. Empty for a code check or a skip. Omits calls that depend on a reply. */
  readonly calls: readonly PlannedCall[];
  /** Why the judge would skip the run, if it would. */
  readonly skip?: string;
}
