export type Attributes = Readonly<Record<string, unknown>>;

/** A finished span, the same whether it came from the SDK or from a file. */
export interface Span {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly name: unknown;
  /** Milliseconds since the Unix epoch. 0 where the source gives no time. */
  readonly startMs: number;
  readonly endMs: number;
  /** The status message, perhaps empty, of a span that ended in an error. */
  readonly error: string | undefined;
  readonly service: string | undefined;
  readonly attributes: Attributes;
}

/** Set on every span that a judge sets off. Such spans and their children never become runs. */
export const JUDGE_ATTRIBUTE = "spotcheck.judge";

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

/** Roughly the memory that holding a span takes. */
export function sizeOf({ attributes }: Span): number {
  let bytes = 256;
  for (const [key, value] of Object.entries(attributes)) {
    const text = typeof value === "object" ? JSON.stringify(value) : String(value);
    bytes += key.length + text.length;
  }
  return bytes;
}

export function hrTimeMs(time: unknown): number {
  return Array.isArray(time) ? Number(time[0]) * 1000 + Number(time[1]) / 1e6 : 0;
}
