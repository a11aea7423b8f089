export type Attributes = Readonly<Record<string, unknown>>;

/** A finished span, the same whether it came from the SDK or from a file. */
export interface Span {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  /** Whether its parent is in another process. Undefined where the source does not say. */
  readonly remoteParent?: boolean | undefined;
  readonly name: unknown;
  /** Milliseconds since the Unix epoch. 0 where the source gives no time. */
  readonly startMs: number;
  readonly endMs: number;
  /** The status message, perhaps empty, of a span that ended in an error. */
  readonly error: string | undefined;
  /** What a run can use of the resource's attributes. */
  readonly resource: Attributes;
  readonly attributes: Attributes;
}

/** Set on every span that a judge sets off. Such spans and their children never become runs. */
export const JUDGE_ATTRIBUTE = "spotcheck.judge";

export const TENANT_ATTRIBUTE = "spotcheck.tenant.id";

export function isJudges({ attributes }: Span): boolean {
  return attributes[JUDGE_ATTRIBUTE] === true || attributes[JUDGE_ATTRIBUTE] === "true";
}

/** What OpenInference writes in place of content that it is set to hide. */
const HIDDEN = "__REDACTED__";

/** The value of the first of these attributes that is set. */
export function attribute(attributes: Attributes, ...keys: string[]): unknown {
  return keys
    .map((key) => attributes[key])
    .find((value) => value !== undefined && value !== null && value !== HIDDEN);
}

export function textAttribute(attributes: Attributes, ...keys: string[]): string | undefined {
  const value = attribute(attributes, ...keys);
  return typeof value === "number" || (typeof value === "string" && value) ? `${value}` : undefined;
}

/** What a span failed with. Its status may be unset, or have no message, where an attribute tells. */
export function failureOf({ error, attributes }: Span): string | undefined {
  const isFlagged = attributes["gen_ai.tool.status"] === "error" || attributes["error.type"];
  if (error === undefined && !isFlagged) return undefined;
  return error || (textAttribute(attributes, "exception.message", "error.type") ?? "");
}

function lengthOf(value: unknown): number {
  return (typeof value === "object" ? JSON.stringify(value) : String(value)).length;
}

/** Roughly the memory that holding a span takes. */
export function sizeOf({ name, error, attributes, resource }: Span): number {
  let bytes = 256 + lengthOf(name) + lengthOf(error);
  for (const fields of [attributes, resource])
    for (const [key, value] of Object.entries(fields)) bytes += key.length + lengthOf(value);
  return bytes;
}

export function hrTimeMs(time: unknown): number {
  return Array.isArray(time) ? Number(time[0]) * 1000 + Number(time[1]) / 1e6 : 0;
}
