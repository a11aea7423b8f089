import { hash } from "node:crypto";
import { type Run, toEvaluationInputs } from "@spotcheck/core";
import { stringify } from "safe-stable-stringify";
import { type Mapping, plainName, type RunField, runFieldNamed, valueAt } from "./field-map.js";
import { isObject } from "./parse-json.js";

export const DEFAULT_AGENT = "agent";

export interface RecordOptions {
  readonly map?: readonly Mapping[] | undefined;
  /** For records that name none. */
  readonly agent?: string | undefined;
  readonly tenant?: string | undefined;
}

type Fields = Partial<Record<RunField, unknown>>;

const ID_FIELDS = ["id", "tenantId", "conversationId", "parentRunId"] as const;
/** Judging a record without one of these would give a wrong result, not just a poorer one. */
const NEEDED_IF_MAPPED: readonly RunField[] = ["id", "messages", "response"];

const SHORT_NAMES = new Map<string, RunField>([
  ["tenant", "tenantId"],
  ["agent", "agentName"],
]);
const LIKE_A_RESPONSE = /^(model|agent|final)?(output|answer|completion|reply|result)s?$/;

function hasAnswer(fields: Fields): boolean {
  try {
    const { text, messages } = toEvaluationInputs(fields as Run).modelResponse;
    return text !== "" || messages.some(({ parts }) => parts.some(({ type }) => type !== "text"));
  } catch {
    return true; // Core says what is wrong with it.
  }
}

function ownFields(record: Record<string, unknown>): Fields {
  const fields: Fields = {};
  // Sorted, so that the order of keys never decides between two spellings.
  for (const key of Object.keys(record).sort()) {
    const short = typeof record[key] === "string" ? SHORT_NAMES.get(plainName(key)) : undefined;
    const field = runFieldNamed(key) ?? short;
    if (field && (key === field || !(field in fields))) fields[field] = record[key];
  }
  return fields;
}

function mappedFields(record: Record<string, unknown>, map: readonly Mapping[]): Fields {
  const fields = ownFields(record);
  for (const { field, key, path } of map) {
    const value = path ? valueAt(record, path) : undefined;
    if (!key) fields[field] = value;
    else if (value !== undefined) {
      fields.metadata = { ...(isObject(fields.metadata) ? fields.metadata : {}), [key]: value };
    }
  }
  // A null response means no output. Any other null only means that the field is not set.
  return Object.fromEntries(
    Object.entries(fields).filter(([field, value]) =>
      field === "response" ? value !== undefined : value != null,
    ),
  );
}

function keysOf(record: Record<string, unknown>): string {
  const keys = Object.keys(record).map((key) => key.slice(0, 40));
  return keys.length === 0 ? "It is empty" : `It has ${keys.slice(0, 12).join(", ")}`;
}

function contentId(fields: Fields): string | undefined {
  try {
    return hash("sha256", stringify(fields).normalize()).slice(0, 20);
  } catch {
    return undefined;
  }
}

/** Only a run's own fields are taken, so an expected answer beside them reaches no judge. */
export function recordToRun(
  record: unknown,
  { map = [], agent, tenant }: RecordOptions,
): { run: Run } | { problem: string } {
  if (!isObject(record)) return { problem: "a record must be a JSON object with messages" };
  const fields = mappedFields(record, map);

  const missed = map.find(
    ({ field, path }) => path && NEEDED_IF_MAPPED.includes(field) && !(field in fields),
  );
  if (missed) {
    return { problem: `the record has no "${missed.path}", which --map names. ${keysOf(record)}` };
  }
  if (!("messages" in fields)) {
    if (record.messages === null)
      return { problem: "messages is null. Give what the agent was sent" };
    const fix = "Name the right field with --map messages=<field>";
    return { problem: `the record has no "messages". ${keysOf(record)}. ${fix}` };
  }
  const isMapped = (key: string): boolean =>
    map.some(({ field, path }) => field === "response" || path === key);
  const stray = Object.keys(record).find(
    (key) => LIKE_A_RESPONSE.test(plainName(key)) && !isMapped(key),
  );
  if (stray && !("response" in fields) && !hasAnswer(fields)) {
    return {
      problem: `the record has no "response" and no answer among its messages. If "${stray}" is the answer, add --map response=${stray}`,
    };
  }
  for (const field of ID_FIELDS) {
    if (typeof fields[field] !== "number") continue;
    if (!Number.isSafeInteger(fields[field])) {
      return { problem: `${field} is a number that cannot be read exactly. Put it in quotes` };
    }
    fields[field] = String(fields[field]);
  }

  fields.agentName ??= agent ?? DEFAULT_AGENT;
  if (tenant !== undefined) fields.tenantId ??= tenant;
  fields.id ??= contentId(fields);
  if (fields.id === undefined) return { problem: "the record is nested too deeply" };
  // Core checks the values.
  return { run: fields as Run };
}
