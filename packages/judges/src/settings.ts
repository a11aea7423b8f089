import { createHash } from "node:crypto";
import { SpotcheckError } from "@spotcheck/core";
import { stringify } from "safe-stable-stringify";
import type { z } from "zod";

/** What every factory takes. */
export interface JudgeOptions {
  /** The name that results are filed under. Set it to use one kind of judge twice. */
  name?: string | undefined;
}

export function badSettings(subject: string, problem: string): SpotcheckError {
  return new SpotcheckError("invalid-config", `The settings of ${subject} are wrong: ${problem}.`);
}

/** Reads a factory's options, or throws an error that names the field. */
export function parseSettings<Settings>(
  subject: string,
  schema: z.ZodType<Settings>,
  options: unknown,
): Settings {
  const parsed = schema.safeParse(options ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join(".")}: ${message}` : message,
  );
  throw badSettings(subject, problems.join("; "));
}

/** A short digest that is the same for equal values, whatever the order of their keys. */
export function fingerprint(value: object): string {
  const json = stringify(value, (_key, each) => (each instanceof RegExp ? String(each) : each));
  return createHash("sha256").update(String(json)).digest("hex").slice(0, 12);
}
