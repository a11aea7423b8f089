import { type Judge, type ToolResultPart, toolCalls } from "@spotcheck/core";
import type { JudgeOptions } from "../settings.js";
import { check, passUnless } from "./check.js";

export function isError(result: ToolResultPart | undefined): boolean {
  if (result?.isError) return true;
  return typeof result?.response === "string" && result.response.trimStart().startsWith("Error");
}

/** Fails a run in which a tool result is flagged as an error, or starts with "Error". */
export function toolErrors(options?: JudgeOptions): Judge {
  return check(options, {
    name: "tool-errors",
    revision: 1,
    settings: {},
    evaluate(run) {
      const calls = toolCalls(run);
      if (calls.length === 0) return { skip: "No tool was called." };
      const failed = calls.filter(({ result }) => isError(result));
      return passUnless(
        failed.map(({ call }) => `${call.name} returned an error.`),
        { calls: calls.length, errors: failed.length },
      );
    },
  });
}
