import type { Interval } from "@spotcheck/core";

const whole = new Intl.NumberFormat("en");
const DAY = { month: "short", day: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const UNITS = Object.entries({ day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 });

export function count(value: number, noun?: string): string {
  return noun ? `${whole.format(value)} ${noun}${value === 1 ? "" : "s"}` : whole.format(value);
}

/** Rounded down, so that 59.96 does not read as a 60 that is below 60. */
export function score(value: number): string {
  return String(Math.floor(value * 10 + 1e-6) / 10);
}

export function percent(value: number): string {
  return `${value.toFixed(1)}%`;
}

export function range({ low, high }: Interval, digits = 0): string {
  return `${low.toFixed(digits)} to ${high.toFixed(digits)}`;
}

export function dollars(value: number): string {
  return `$${value > 0 && value < 0.1 ? Number(value.toPrecision(2)) : value.toFixed(2)}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  if (ms < 3_600_000) return `${Math.round(ms / 60_000)} min`;
  if (ms < 86_400_000) return `${Math.round(ms / 3_600_000)} h`;
  return count(Math.round(ms / 86_400_000), "day");
}

/** A span in the longest unit that divides it, to follow "the last": "hour", "90 minutes". */
export function exactDuration(ms: number): string {
  const [unit, unitMs] = UNITS.find(([, unitMs]) => ms % unitMs === 0) ?? ["millisecond", 1];
  return ms === unitMs ? unit : count(ms / unitMs, unit);
}

export function listed(names: readonly string[], type?: "disjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(names);
}

export function clockTime(time: number): string {
  return new Date(time).toLocaleTimeString("en", CLOCK);
}

export function day(time: number): string {
  const date = new Date(time);
  const isThisYear = date.getFullYear() === new Date().getFullYear();
  return date.toLocaleDateString("en", { ...DAY, year: isThisYear ? undefined : "numeric" });
}

export function dateTime(time: number): string {
  return `${day(time)}, ${clockTime(time)}`;
}

/** Lays out JSON for reading, also JSON in text, unless parsing could round a number in it. */
export function json(value: unknown): string {
  if (typeof value !== "string") return JSON.stringify(value, null, 2);
  try {
    return /^[[{]/.test(value) && !/[\d.]{16}/.test(value) ? json(JSON.parse(value)) : value;
  } catch {
    return value;
  }
}
