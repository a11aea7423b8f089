import { JudgeError } from "../judge/judge-error.js";
import { ModelError } from "../judge/model-error.js";

/** Why the first model gave no verdict, for the result's details. */
export function causeOf(error: unknown): string {
  if (error instanceof JudgeError) return error.code;
  return error instanceof ModelError ? error.kind : "postponed";
}

function precedence(error: unknown): number {
  if (error instanceof JudgeError) return error.retryable ? 3 : 2;
  if (error instanceof ModelError) return error.retryable ? 3 : 0;
  return 1;
}

/**
 * The error to report when both models fail: one that earns another attempt, if any. A paid reply
 * outranks a postponement, which uses no attempt and so would buy that reply again without end.
 */
export function decisiveError(first: unknown, second: unknown): unknown {
  return precedence(second) > precedence(first) ? second : first;
}
