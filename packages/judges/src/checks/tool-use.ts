import { type Judge, type PairedToolCall, toolCalls } from "@spotcheck/core";
import { callName } from "../run-parts.js";
import { badSettings, type JudgeOptions } from "../settings.js";
import { check, passUnless, toolNames } from "./check.js";

export interface ToolUseOptions extends JudgeOptions {
  /** Each must be called. */
  required?: readonly string[] | undefined;
  /** None may be called. */
  forbidden?: readonly string[] | undefined;
  /** Each may be called only after the one before it has been. None has to be called. */
  order?: readonly string[] | undefined;
}

/** Fails a run that omits a required tool, calls a forbidden one, or calls them out of order. */
export function toolUse(options: ToolUseOptions): Judge {
  const judge = check(options, {
    name: "tool-use",
    revision: 2,
    settings: { required: toolNames, forbidden: toolNames, order: toolNames },
    oneOf: ["required", "forbidden", "order"],
    evaluate(run, { required, forbidden, order }) {
      const calls = toolCalls(run);
      const called = calls.map(({ call }) => call.name);
      const firstCall = (name: string): string =>
        callName(calls[called.indexOf(name)] as PairedToolCall);
      const missing = required.filter((name) => !called.includes(name));
      const banned = forbidden.filter((name) => called.includes(name));
      const early = order.flatMap((name, index) => {
        const before = order[index - 1];
        const at = called.indexOf(name);
        if (before === undefined || at < 0 || called.slice(0, at).includes(before)) return [];
        return `${firstCall(name)} was called with no ${before} before it.`;
      });
      return passUnless(
        [
          ...missing.map((name) => `${name} was not called.`),
          ...banned.map((name) => `${firstCall(name)} is forbidden.`),
          ...early,
        ],
        {
          calls: called.length,
          missing: missing.length,
          forbidden: banned.length,
          outOfOrder: early.length,
        },
      );
    },
  });
  const { required, forbidden, order = [] } = options;
  const both = required?.find((name) => forbidden?.includes(name));
  if (both) throw badSettings("tool-use", `${both} is both required and forbidden`);
  if (new Set(order).size < order.length) throw badSettings("tool-use", "order names a tool twice");
  return judge;
}
