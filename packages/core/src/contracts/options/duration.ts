import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../clock.js";

/** Milliseconds, or text such as `"90s"`, `"1h"`, `"30d"` or `"01:00:00"`. */
export type Duration = number | string;

const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: SECOND_MS,
  m: MINUTE_MS,
  h: HOUR_MS,
  d: DAY_MS,
};
const WITH_UNIT = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/;
const CLOCK_STYLE = /^(?:(\d+)\.)?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;

export const DURATION_HINT = 'a duration such as "90s", "1h" or "01:00:00", or milliseconds';

function readText(text: string): number {
  const withUnit = WITH_UNIT.exec(text);
  if (withUnit) return Number(withUnit[1]) * (UNIT_MS[withUnit[2] ?? "ms"] ?? Number.NaN);
  const [, days = 0, hours, minutes, seconds] = CLOCK_STYLE.exec(text) ?? [];
  return (
    Number(days) * DAY_MS +
    Number(hours) * HOUR_MS +
    Number(minutes) * MINUTE_MS +
    Number(seconds) * SECOND_MS
  );
}

/** Whole milliseconds, or undefined if the value is not a duration. */
export function durationMs(value: unknown): number | undefined {
  const ms = typeof value === "string" ? readText(value.trim().toLowerCase()) : value;
  if (typeof ms !== "number" || ms < 0) return undefined;
  return Number.isSafeInteger(Math.round(ms)) ? Math.round(ms) : undefined;
}
