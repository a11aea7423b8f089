import { SpotcheckError } from "../../contracts/errors.js";

/** The message gives the cause and the fix, and never quotes the run. */
export function invalidRun(message: string): SpotcheckError {
  return new SpotcheckError("invalid-run", message);
}

/** Reads a part of a run, whose refusal then names that part. */
export function readWithin<Value>(place: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof SpotcheckError ? invalidRun(`In ${place}: ${error.message}`) : error;
  }
}

/** What kind of value this is, in words, without its content. */
export function describeKind(value: unknown): string {
  if (value === undefined) return "missing";
  if (value === null) return "null";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
