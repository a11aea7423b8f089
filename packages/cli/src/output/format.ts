import type { Interval } from "@spotcheck/core";

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

/** `"1 run"`, `"2 runs"`. */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** `"a, b, and 3 more"`. */
export function firstOf(
  names: readonly string[],
  shown: number,
  total: number = names.length,
): string {
  return (
    names.slice(0, shown).join(", ") + (total > shown ? `, and ${count(total - shown)} more` : "")
  );
}

export function decimal(value: number | null, digits = 2): string {
  return value === null ? "-" : value.toFixed(digits);
}

export function signed(value: number | null): string {
  return (value !== null && value > 0 ? "+" : "") + decimal(value);
}

/** One score: whole numbers stay whole. */
export function score(value: number | null): string {
  return value === null ? "-" : String(Number(value.toFixed(2)));
}

export function interval(value: Interval | null, digits = 1): string {
  return value ? `${decimal(value.low, digits)} to ${decimal(value.high, digits)}` : "-";
}

export function dollars(value: number | null): string {
  if (value === null) return "unknown";
  const precision =
    value > 0 && value < 1 ? { maximumSignificantDigits: 3, minimumSignificantDigits: 2 } : {};
  return value.toLocaleString("en-US", { style: "currency", currency: "USD", ...precision });
}

/** UTC, in a form that `--from` and `--to` take. */
export function time(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+Z$/, "Z");
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
] as const;

export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(1))}${unit}`;
}
