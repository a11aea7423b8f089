import { z } from "zod";

const MAX_DATE_MS = 8.64e15;
const isoTime = z.lazy(() => z.union([z.iso.date(), z.iso.datetime({ offset: true })]));

/**
 * Whole milliseconds since the epoch, or undefined if the value is not a time. Text must be
 * ISO 8601 with a zone, or a date alone (taken as UTC): any other form differs between machines.
 */
export function timeMs(value: unknown): number | undefined {
  let ms = value instanceof Date ? value.getTime() : value;
  if (typeof value === "string") {
    const text = value
      .trim()
      .replace(" ", "T")
      .replace(/([+-]\d\d)(\d\d)$/, "$1:$2");
    ms = isoTime.safeParse(text).success ? Date.parse(text) : undefined;
  }
  return typeof ms === "number" && Math.abs(ms) <= MAX_DATE_MS ? Math.floor(ms) : undefined;
}
