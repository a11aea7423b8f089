import { z } from "zod";
import { SpotcheckError } from "../errors.js";
import { isRecord } from "../json.js";
import { DURATION_HINT, durationMs } from "./duration.js";
import { nearestKey } from "./nearest.js";

// Schemas for settings. They also take text, as environment variables hold it, and each message
// goes on from the name of its key.

type Hint = (input: unknown) => string | undefined;

function shown(input: unknown): string {
  if (typeof input === "string") return JSON.stringify(input.slice(0, 60));
  if (Array.isArray(input)) return "a list";
  if (typeof input === "function") return "a function";
  return isRecord(input) ? "an object" : String(input);
}

/** `read` gives the value, or undefined if the input is not what `expected` describes. */
export function field<Value>(
  expected: string,
  read: (input: unknown) => Value | undefined,
  hint?: Hint,
): z.ZodType<Value> {
  return z.unknown().transform((input, context) => {
    const value = read(input);
    if (value !== undefined) return value;
    const message = `must be ${expected}, but is ${shown(input)}. ${hint?.(input) ?? ""}`.trim();
    context.issues.push({ code: "custom", message, input });
    return z.NEVER;
  });
}

function toNumber(input: unknown): number {
  if (typeof input === "string" && input.trim() !== "") return Number(input);
  return typeof input === "number" ? input : Number.NaN;
}

export function numberField(
  expected: string,
  accepts: (value: number) => boolean,
  hint?: Hint,
): z.ZodType<number> {
  return field(expected, (input) => [toNumber(input)].find(accepts), hint);
}

export function wholeNumber(min: number): z.ZodType<number> {
  return numberField(`a whole number from ${min} up`, (n) => Number.isSafeInteger(n) && n >= min);
}

const FLAGS = new Map<string, boolean>([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export const flag: z.ZodType<boolean> = field("true or false", (input) =>
  typeof input === "object" ? undefined : FLAGS.get(String(input).trim().toLowerCase()),
);

export function duration(maxMs = Number.MAX_SAFE_INTEGER, bound = ""): z.ZodType<number> {
  return field(`${DURATION_HINT}, above 0${bound}`, (input) =>
    [durationMs(input) ?? 0].find((ms) => ms > 0 && ms <= maxMs),
  );
}

export function oneOf<const Value extends string>(values: readonly Value[]): z.ZodType<Value> {
  return field(values.map((value) => `"${value}"`).join(" or "), (input) =>
    values.find((value) => typeof input === "string" && value === input.trim().toLowerCase()),
  );
}

/** An array, or text with commas between the items. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const split = (text: string): string[] => text.split(",").flatMap((part) => part.trim() || []);
  return z.preprocess(
    (input) => (typeof input === "string" ? split(input) : input),
    z.array(item, "must be a list."),
  );
}

/** Keyed by the user's own names. It has no prototype, so that any name is safe to look up. */
export function mapOf<Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value>> {
  return z
    .preprocess(
      (input) => (isRecord(input) ? new Map(Object.entries(input)) : input),
      z.map(z.string(), value, "must be an object with an entry for each name."),
    )
    .transform((map) => Object.setPrototypeOf(Object.fromEntries(map), null));
}

/** An object with known keys, in which null and undefined mean "not set". */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(shape);
  const unknownKey = (key: string): string =>
    `has the unknown key ${shown(key)}. Did you mean "${nearestKey(key, known).key}"?`;
  return z.preprocess(
    (input) =>
      isRecord(input)
        ? Object.fromEntries(Object.entries(input).filter(([, value]) => value != null))
        : input,
    z.strictObject(shape, {
      error: (issue) =>
        issue.code === "unrecognized_keys"
          ? issue.keys.slice(0, 5).map(unknownKey).join(" It also ")
          : `must be an object, but is ${shown(issue.input)}.`,
    }),
  );
}

/** Throws an `invalid-config` error with a line for each problem. */
export function parseSettings<Value>(
  schema: z.ZodType<Value>,
  input: unknown,
  nameOf: (path: string) => string,
): Value {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.map(
    ({ path, message }) => `${nameOf(path.join("."))} ${message}`,
  );
  throw new SpotcheckError("invalid-config", lines.slice(0, 10).join("\n"));
}
