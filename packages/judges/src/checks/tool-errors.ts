import { type Judge, toolCalls } from "@spotcheck/core";
import type { JudgeOptions } from "../settings.js";
import { check, passUnless } from "./check.js";

const MAX_QUOTED_CHARS = 200;

/** On one line, and clipped. */
function quoted(error: string): string {
  const line = error.slice(0, 4 * MAX_QUOTED_CHARS).replace(/[\s\p{Cc}]+/gu, " ");
  const isClipped = line.length > MAX_QUOTED_CHARS || error.length > 4 * MAX_QUOTED_CHARS;
  return `"${line.slice(0, MAX_QUOTED_CHARS)}${isClipped ? "…" : ""}"`;
}

/** Fails a run in which a tool failed. The reason quotes the error. */
export function toolErrors(options?: JudgeOptions): Judge {
  return check(options, {
    name: "tool-errors",
    revision: 2,
    settings: {},
    evaluate(run) {
      const calls = toolCalls(run);
      if (calls.length === 0) return { skip: "No tool was called." };
      const failures = calls.flatMap(({ call, error }) =>
        error ? `${call.name} returned an error: ${quoted(error)}.` : [],
      );
      return passUnless(failures, { calls: calls.length, errors: failures.length });
    },
  });
}
