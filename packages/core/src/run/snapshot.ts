import { SpotcheckError } from "../errors.js";
import type { Json, JsonObject } from "../json.js";
import { withoutBase64 } from "./binary.js";
import { plainForm } from "./instances.js";
import { invalidRun } from "./invalid-run.js";
import type { Run } from "./run.js";

export const MAX_RUN_BYTES = 16 * 2 ** 20;
export const MAX_DEPTH = 128;
/** Charged for each value beside its text, which bounds the work that shared references cause. */
const VALUE_BYTES = 8;

// biome-ignore format: a list of names reads best in rows
const RUN_FIELDS = [
  "id", "agentName", "tenantId", "status", "messages", "response", "completedAt", "conversationId",
  "system", "tools", "context", "reference", "usage", "durationMs", "metadata", "traceId", "spanId",
] as const satisfies readonly (keyof Run)[];

export interface RunSnapshot {
  run: JsonObject;
  /** About the length of its JSON. */
  bytes: number;
}

interface Walk {
  bytes: number;
  readonly maxDepth: number;
  readonly ancestors: object[];
}

function charge(walk: Walk, bytes: number): void {
  walk.bytes += bytes;
  if (walk.bytes <= MAX_RUN_BYTES) return;
  throw invalidRun(
    `The run is larger than ${MAX_RUN_BYTES / 2 ** 20} MiB, not counting binary content. ` +
      "Shorten its longest tool results, or pass fewer earlier turns.",
  );
}

/** A field that throws when read is left out. Only a passed limit ends the walk. */
function copyField(
  owner: object,
  key: string | number,
  name: string,
  walk: Walk,
): Json | undefined {
  const depth = walk.ancestors.length;
  try {
    return copy((owner as Record<string, unknown>)[key], name, walk);
  } catch (error) {
    if (error instanceof SpotcheckError) throw error;
    walk.ancestors.length = depth;
    charge(walk, 128 * VALUE_BYTES); // Throwing is slow, so it must not be repeated for free.
    return undefined;
  }
}

function copyContents(value: object, name: string, walk: Walk): Json | undefined {
  if (Array.isArray(value)) {
    const items: Json[] = [];
    for (let i = 0; i < value.length; i++) items.push(copyField(value, i, name, walk) ?? null);
    return items;
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null)
    return copy(plainForm(value), name, walk);
  if ("toJSON" in value && typeof value.toJSON === "function")
    return copy(value.toJSON(), name, walk);
  const fields: Record<string, Json> = {};
  for (const key of Object.keys(value)) {
    walk.bytes += key.length;
    const field = copyField(value, key, key, walk);
    if (field === undefined) continue;
    if (key !== "__proto__") fields[key] = field;
    else
      Object.defineProperty(fields, key, {
        value: field,
        enumerable: true,
        writable: true,
        configurable: true,
      });
  }
  return fields;
}

function copy(value: unknown, name: string, walk: Walk): Json | undefined {
  if (typeof value === "string") {
    const text = name === "encrypted_content" ? "[encrypted]" : withoutBase64(value, name);
    charge(walk, VALUE_BYTES + text.length);
    return text;
  }
  charge(walk, VALUE_BYTES);
  if (value === null || typeof value === "boolean") return value;
  // Adding 0 turns -0, which JSON cannot hold, into 0.
  if (typeof value === "number") return Number.isFinite(value) ? value + 0 : null;
  if (typeof value === "bigint") return copy(String(value), name, walk);
  if (typeof value !== "object") return undefined;
  if (walk.ancestors.includes(value)) return "[circular]";
  if (walk.ancestors.push(value) > walk.maxDepth) {
    throw invalidRun(
      `The run is nested more than ${walk.maxDepth} levels deep. ` +
        "Flatten the deep value, or pass it as text.",
    );
  }
  const contents = copyContents(value, name, walk);
  walk.ancestors.pop();
  return contents;
}

/** A JSON-safe copy that later changes to `value` cannot reach. Throws only past a limit. */
export function snapshot(
  value: unknown,
  maxDepth = MAX_DEPTH,
): { value: Json | undefined; bytes: number } {
  const walk: Walk = { bytes: 0, maxDepth, ancestors: [] };
  return { value: copyField([value], 0, "", walk), bytes: walk.bytes };
}

/** Copies the fields that a run is known to have, and reads nothing else. */
export function snapshotRun(run: Partial<Run>): RunSnapshot {
  const walk: Walk = { bytes: 0, maxDepth: MAX_DEPTH, ancestors: [] };
  const fields: Record<string, Json> = {};
  for (const key of RUN_FIELDS) {
    const field = copyField(run, key, key, walk);
    if (field !== undefined) fields[key] = field;
  }
  if (fields.response === undefined && "response" in run) {
    if (!hasNoResponse(run)) {
      throw invalidRun(
        "response could not be read. Pass text, messages or the provider's response.",
      );
    }
    fields.response = null;
  }
  return { run: fields, bytes: walk.bytes };
}

/** Tells a response that is undefined from one that throws, which is not the agent's silence. */
function hasNoResponse(run: Partial<Run>): boolean {
  try {
    return run.response === undefined;
  } catch {
    return false;
  }
}
