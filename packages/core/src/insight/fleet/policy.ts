import { MINUTE_MS } from "../../contracts/clock.js";
import { isRecord, withoutUndefined } from "../../contracts/json.js";
import type { OnlineEvaluationOptions, OptionsInput } from "../../contracts/options/options.js";
import { parseOptions } from "../../contracts/options/parse-options.js";

const KEYS = [
  "lowScoreThreshold",
  "minSampleSize",
  "evaluationWindow",
  "alertScope",
  "lowScoreRule",
  "regressionAlerts",
  "scoresPerFalseAlert",
  "alertErrorSignatures",
] as const;

/** Defaults replace a policy that someone chose once no process has had that for this long. */
const CHOSEN_LINGERS_MS = 5 * MINUTE_MS;

/** The options that quality alerts go by. Of the overrides, only thresholds are there. */
export type AlertOptions = Pick<
  OnlineEvaluationOptions,
  (typeof KEYS)[number] | "tenants" | "agents"
>;

/** How much a process's options count: it only visits, it set none of them, or it chose some. */
export const RANKS = { follows: 0, defaults: 1, chosen: 2 } as const;

/** A process's bid for the policy of its judges. */
export interface Bid {
  /** Equal for equal options. */
  readonly policyId: string;
  readonly rank: number;
  /** When these options first ran. */
  readonly since: number;
}

/** The policy in force for one judge. Stored as shared state. */
export interface StoredPolicy extends Bid {
  readonly v: 1;
  readonly judge: string;
  readonly options: AlertOptions;
  /** When a process last had it. */
  readonly heldAt: number;
}

function thresholdsOf(overrides: OptionsInput["agents"] = {}): AlertOptions["agents"] {
  return Object.fromEntries(
    Object.entries(overrides)
      .filter(([, own]) => isRecord(own) && own.lowScoreThreshold !== undefined)
      .map(([name, { lowScoreThreshold }]) => [name, { lowScoreThreshold }]),
  );
}

export function alertOptionsOf(options: OnlineEvaluationOptions): AlertOptions {
  return {
    ...withoutUndefined(Object.fromEntries(KEYS.map((key) => [key, options[key]]))),
    tenants: thresholdsOf(options.tenants),
    agents: thresholdsOf(options.agents),
  } as AlertOptions;
}

/** `loadOptions` fills in every default, so of whole options only what differs counts as chosen. */
export function choosesPolicy(input: OptionsInput = {}): boolean {
  const defaults = parseOptions();
  const isWhole = Object.keys(defaults).every((key) => key in input);
  return (
    KEYS.some((key) => input[key] !== undefined && !(isWhole && input[key] === defaults[key])) ||
    [input.tenants, input.agents].some((own) => Object.keys(thresholdsOf(own ?? {})).length > 0)
  );
}

/** The newest policy of the highest rank wins. One that no process has any more gives way. */
export function outbids(bid: Bid, standing: StoredPolicy, isHeld: boolean, now: number): boolean {
  if (bid.rank === standing.rank) return bid.since > standing.since || !isHeld;
  if (bid.rank > standing.rank) return true;
  return bid.rank !== RANKS.follows && !isHeld && now - standing.heldAt >= CHOSEN_LINGERS_MS;
}
