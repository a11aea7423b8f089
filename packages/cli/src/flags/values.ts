import { InvalidArgumentError } from "commander";
import { messageOf, UsageError } from "../usage-error.js";

export function numberFrom(low: number, high = Number.POSITIVE_INFINITY): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : Number.NaN;
    if (value >= low && value <= high) return value;
    const bounds = Number.isFinite(high) ? `from ${low} to ${high}` : `of ${low} or more`;
    throw new InvalidArgumentError(`Give a number ${bounds}.`);
  };
}

export function wholeNumberFrom(low: number, high?: number): (text: string) => number {
  return (text) => {
    const value = numberFrom(low, high)(text);
    if (Math.floor(value) !== value) throw new InvalidArgumentError("Give a whole number.");
    return value;
  };
}

export function rate(text: string): number {
  const percent = Number(text.replace(/%$/, ""));
  if (percent > 0 && percent <= 100 && (percent > 1 || text.endsWith("%"))) {
    throw new InvalidArgumentError(`For ${percent}%, write ${Number((percent / 100).toFixed(9))}.`);
  }
  return numberFrom(0, 1)(text);
}

/** Core reads the rest. To it a bare number is milliseconds, which nobody means by `--window 7`. */
export function durationText(text: string): string {
  if (/^\s*[\d.]*\s*$/.test(text))
    throw new InvalidArgumentError("Add a unit, as in 90s, 24h or 7d.");
  return text;
}

/** Core reads it. Any other form could mean two different times. */
export function timeText(text: string): string {
  if (/^\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-][\d:]+))?$/.test(text.trim())) return text;
  throw new InvalidArgumentError(
    "Write a date (UTC) as 2026-03-01, or a time with its zone as 2026-03-01T09:00:00Z.",
  );
}

/** For a flag that takes `a,b`, may be repeated, or both. */
export function list(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError("Give at least one name.");
  return [...new Set([...earlier, ...names])];
}

/** Lets commander name the flag in front of the parser's message. */
export function parsedBy<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw error instanceof UsageError ? new InvalidArgumentError(messageOf(error)) : error;
    }
  };
}

export function repeated<Value>(
  parse: (text: string) => Value,
): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, parsedBy(parse)(text)];
}

export function keyValue(text: string): [string, string] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined) {
    throw new UsageError("Write key=value, as in release=1.4.");
  }
  return [key, value];
}

/** Drops the flags that were not given, so that spreading the rest overrides nothing else. */
export function given<Values extends object>(values: Values): Partial<Values> {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries) as Partial<Values>;
}
