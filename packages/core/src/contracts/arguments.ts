import { z } from "zod";
import { SpotcheckError } from "./errors.js";
import { DURATION_HINT, durationMs } from "./options/duration.js";
import { DEFAULT_TENANT } from "./run.js";
import { timeMs } from "./time.js";

/**
 * Reads an argument, or throws an `invalid-argument` error that names the field. The larger schemas
 * are `z.lazy`, so that a host does not build them on import for methods that it never calls.
 */
export function parseArgument<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw new SpotcheckError("invalid-argument", problems.slice(0, 5).join("; "));
}

/** Text that every store can take as an id or a name. */
export const nameSchema: z.ZodType<string> = z
  .string()
  .refine((text) => !text.includes("\0") && text.isWellFormed(), "holds a NUL or a lone surrogate");

export const timeSchema: z.ZodType<number> = z.preprocess(
  (value) => timeMs(value) ?? Number.NaN,
  z.number("must be a Date, milliseconds since the epoch, or ISO 8601 text"),
);

export const durationSchema: z.ZodType<number> = z.preprocess(
  (value) => durationMs(value) ?? Number.NaN,
  z.number(`must be ${DURATION_HINT}`),
);

export const runRefShape: { runId: z.ZodType<string>; tenantId: z.ZodDefault<z.ZodType<string>> } =
  {
    runId: nameSchema,
    tenantId: nameSchema.default(DEFAULT_TENANT),
  };
