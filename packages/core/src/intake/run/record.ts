import { type Json, type JsonObject, withoutUndefined } from "../../contracts/json.js";
import { DEFAULT_TENANT, type RecordedRun, type Run, type RunStatus } from "../../contracts/run.js";
import { timeMs } from "../../contracts/time.js";
import { asText, fieldsOf, firstText, isObject, listOf } from "../parts/fields.js";
import { readConversation } from "./inputs.js";
import { describeKind, invalidRun } from "./invalid-run.js";
import { normaliseTools } from "./tool-definitions.js";
import { normaliseUsage } from "./usage.js";

const MAX_ERROR_CHARS = 10_000;
const YEAR_10000_MS = Date.UTC(10_000, 0);

function readTime(value: Json): number {
  const ms = timeMs(value);
  // As seconds these are the years 2001 to 2286. As milliseconds they would hide the run in 1970.
  const inSeconds = typeof value === "number" && value >= 1e9 && value < 1e10;
  if (ms !== undefined && ms >= 0 && ms < YEAR_10000_MS && !inSeconds) return ms;
  throw invalidRun(
    inSeconds
      ? "completedAt seems to be in seconds. Multiply it by 1000."
      : "completedAt is not a time since 1970. Pass a Date, milliseconds since the epoch, " +
          "or ISO 8601 text with a zone, such as 2026-01-31T09:30:00Z.",
  );
}

function readId(value: Json, field: string): string | undefined {
  if (typeof value === "string" || typeof value === "number") return String(value) || undefined;
  throw invalidRun(`${field} is ${describeKind(value)}. Pass a string.`);
}

function readDuration(value: Json): number {
  if (typeof value === "number" && value >= 0) return value;
  throw invalidRun("durationMs must be a number of milliseconds, 0 or more.");
}

function readError(value: Json): string | undefined {
  const { message, error, name, code } = fieldsOf(value);
  // What was thrown may hold the request and its keys, so an object is never kept whole.
  const text =
    firstText(value, message, error, fieldsOf(error).message, code, name) ??
    (typeof value === "number" ? String(value) : "");
  return text.trim().slice(0, MAX_ERROR_CHARS).toWellFormed() || undefined;
}

function readMetadata(value: Json): JsonObject {
  if (isObject(value)) return value;
  throw invalidRun(
    `metadata is ${describeKind(value)}. Pass an object, such as { release: "1.4" }.`,
  );
}

function readContext(value: Json): string[] {
  return listOf(value).flatMap((passage) => {
    const { text, content, pageContent } = fieldsOf(passage);
    return passage === null ? [] : [firstText(text, content, pageContent) ?? asText(passage)];
  });
}

/** Turns a snapshot whose header has passed the gates into what is stored and judged. */
export function recordRun(snapshot: JsonObject, observedAt: number): RecordedRun {
  function optional<T>(field: keyof Run, read: (value: Json, field: string) => T): T | undefined {
    const value = snapshot[field];
    return value === undefined || value === null ? undefined : read(value, field);
  }
  const { usage, model, shapes: _, ...conversation } = readConversation(snapshot);
  return withoutUndefined({
    id: String(snapshot.id),
    tenantId: String(snapshot.tenantId ?? DEFAULT_TENANT),
    agentName: String(snapshot.agentName),
    status: (snapshot.status ?? "completed") as RunStatus,
    completedAt: optional("completedAt", readTime) ?? Math.floor(observedAt),
    ...conversation,
    conversationId: optional("conversationId", readId),
    tools: optional("tools", normaliseTools),
    context: optional("context", readContext),
    reference: optional("reference", asText),
    usage: optional("usage", normaliseUsage) ?? usage,
    agentModel: optional("agentModel", readId) ?? model,
    error: optional("error", readError),
    durationMs: optional("durationMs", readDuration),
    metadata: optional("metadata", readMetadata),
    traceId: optional("traceId", readId),
    spanId: optional("spanId", readId),
  });
}
