import type { Facets } from "../../contracts/result.js";
import type { RecordedRun } from "../../contracts/run.js";
import { toolCalls } from "./tool-calls.js";

const MAX_TOOLS = 20;
const MAX_ERRORS = 10;
const MAX_VALUE_CHARS = 160;
/** Only the start of an error is read. */
const READ_CHARS = 600;

/** In order: what an earlier one has masked, a later one does not see. */
const MASKS: readonly (readonly [RegExp, string])[] = [
  [/\b[a-z][a-z\d+.-]{1,20}:\/\/[^\s"')]+/gi, "<url>"],
  [/[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+/g, "<email>"],
  [/(?<![\p{L}\d])(?:"[^"]*"|'[^']*'|`[^`]*`|“[^”]*”)(?![\p{L}\d])/gu, "<value>"],
  [
    /\b(\d{1,3}(\.\d{1,3}){3}|localhost|([a-z\d-]+\.)+(com|net|org|io|ai|dev|app|cloud|internal|local|svc|example|test))\b(:\d+)?/g,
    "<host>",
  ],
  [/(?<![\w>])(?:~|\.{0,2})(?:\/[\w.@%+-]+){2,}/g, "<path>"],
  // An HTTP status is the kind of an error, and no mere value.
  [
    /(?<!\b(?:HTTP|status|code|error)[ :=]{1,2}(?=[1-5]\d\d\b))(?<![\w#$-])[\w#$-]*\d(?:[\w-]|[.:,]\d)*/gi,
    "<n>",
  ],
];

function short(text: string): string {
  return text.slice(0, MAX_VALUE_CHARS).toWellFormed();
}

/** What errors of one kind share: their text, without the ids, numbers and values that differ. */
export function signatureOf(error: string): string {
  const lines = error
    .trim()
    .slice(-100 * READ_CHARS)
    .split("\n");
  // A Python traceback ends with its error, and a JavaScript stack begins with it.
  const [line = ""] = error.trimStart().startsWith("Traceback")
    ? lines.slice(-1)
    : error.trim().split("\n", 1);
  const text = line
    .slice(0, READ_CHARS)
    .replace(/^Error: (?=\S)/, "")
    .replace(/^"([^"]*)"$/, "$1");
  const masked = MASKS.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text);
  return short(masked.replace(/[\s\p{Cc}]+/gu, " ").trim());
}

const known = new WeakMap<RecordedRun, Facets>();

/** What a result keeps of its run, so that causes can be found once the transcript is gone. */
export function facetsOf(run: RecordedRun): Facets {
  const kept = known.get(run);
  if (kept) return kept;
  const calls = toolCalls(run);
  const tool = [...new Set(calls.map(({ call }) => short(call.name)))].slice(0, MAX_TOOLS);
  const errors = calls
    .filter(({ error }) => error !== undefined)
    .slice(-5 * MAX_ERRORS)
    .map(({ call, error = "" }) => short(`${call.name}: ${signatureOf(error)}`));
  const facets = {
    status: run.status,
    ...(run.agentModel !== undefined && { model: short(run.agentModel) }),
    ...(run.error !== undefined && { error: signatureOf(run.error) }),
    ...(tool.length > 0 && { tool }),
    ...(errors.length > 0 && { toolError: [...new Set(errors)].slice(0, MAX_ERRORS) }),
  };
  known.set(run, facets);
  return facets;
}
