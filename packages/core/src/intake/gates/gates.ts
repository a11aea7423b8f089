import { type Fate, fate } from "../../contracts/decision.js";
import type { OnlineEvaluationOptions } from "../../contracts/options/options.js";
import { sampleRateFor } from "../../contracts/options/overrides.js";
import {
  DEFAULT_TENANT,
  RUN_STATUSES,
  type RunHeader,
  type RunStatus,
} from "../../contracts/run.js";
import { sampleFraction } from "./sampling.js";
import { insideJudge } from "./self-judging.js";

export const MAX_NAME_LENGTH = 512;

/** Proof that a run has passed the gates. */
export interface Pass {
  readonly id: string;
  readonly tenantId: string;
  readonly agentName: string;
  /** The rate at which it was sampled. */
  readonly rate: number;
}

// Made once, so that turning a run away allocates nothing.
export const DISABLED = fate("disabled", "Spotcheck is off: enabled is false.");
export const SELF_JUDGING = fate("filtered", "A judge set this run off.", "judge");
const OTHER_AGENT = fate("filtered", "The agent is not in agentNames.", "agent");
const NESTED = fate("filtered", "The run is part of another, and not top-level.", "nested");
const OTHER_STATUS = fate("filtered", "The run's status is not in runStatuses.", "status");
const RATE_ZERO = fate("not-sampled", "sampleRate is 0.");
const NOT_SAMPLED = fate("not-sampled", "The hash of the run's id is not below sampleRate.");

function badName(field: string): Fate {
  return fate(
    "invalid",
    `A run's ${field} must be a string of 1 to ${MAX_NAME_LENGTH} characters, with no NUL or lone surrogate.`,
  );
}

function hasNameLength(value: unknown): value is string {
  return typeof value === "string" && value.length > 0 && value.length <= MAX_NAME_LENGTH;
}

/** Whether every store can take this as an id or a name. */
export function isName(value: unknown): value is string {
  return hasNameLength(value) && !value.includes("\0") && value.isWellFormed();
}

/** Why a run's id, agent or tenant cannot be used, if one cannot. */
export function checkNames(id: unknown, agentName: unknown, tenantId: unknown): Fate | undefined {
  if (!isName(id)) return badName("id");
  if (!isName(agentName)) return badName("agentName");
  return isName(tenantId) ? undefined : badName("tenantId");
}

export function statusGate(
  options: OnlineEvaluationOptions,
  status: RunStatus | undefined,
): Fate | undefined {
  if (options.runStatuses.includes(status ?? "completed")) return undefined;
  if (RUN_STATUSES.includes(status ?? "completed")) return OTHER_STATUS;
  return fate("invalid", `A run's status must be "completed", "failed" or "aborted".`);
}

/** Every gate but the status, which a capture knows only at its end. This is the hot path. */
export function openingGates(options: OnlineEvaluationOptions, run: RunHeader): Pass | Fate {
  if (!options.enabled) return DISABLED;
  const { id, agentName } = run;
  const tenantId = run.tenantId ?? DEFAULT_TENANT;
  if (hasNameLength(id) && hasNameLength(agentName) && hasNameLength(tenantId)) {
    const { agentNames } = options;
    if (agentNames.length > 0 && !agentNames.includes(agentName)) return OTHER_AGENT;
    if (run.parentRunId) return NESTED;
    const rate = sampleRateFor(options, tenantId, agentName);
    if (rate === 0) return RATE_ZERO;
    if (rate < 1 && sampleFraction(id) >= rate) return NOT_SAMPLED;
    if (insideJudge()) return SELF_JUDGING;
  }
  return (
    checkNames(id, agentName, tenantId) ?? {
      id,
      tenantId,
      agentName,
      rate: sampleRateFor(options, tenantId, agentName),
    }
  );
}

export function gates(options: OnlineEvaluationOptions, run: RunHeader): Pass | Fate {
  if (!options.enabled) return DISABLED;
  if (typeof run !== "object" || run === null) return fate("invalid", "A run must be an object.");
  return statusGate(options, run.status) ?? openingGates(options, run);
}

export function isPass(outcome: Pass | Fate): outcome is Pass {
  return "rate" in outcome;
}
