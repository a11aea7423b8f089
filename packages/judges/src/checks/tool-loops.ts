import { type Judge, toolCalls } from "@spotcheck/core";
import { stringify } from "safe-stable-stringify";
import { z } from "zod";
import { allSubAgents, callName } from "../run-parts.js";
import { holdsPlaceholder } from "../sensitive/find.js";
import type { JudgeOptions } from "../settings.js";
import { check, passUnless, toolNames } from "./check.js";

export interface ToolLoopsOptions extends JudgeOptions {
  /** How often one call may be made with the same outcome. Default: 2. */
  maxRepeats?: number | undefined;
  /** Tools that are meant to be called again and again, such as one that polls. */
  ignore?: readonly string[] | undefined;
}

/** Fails a run that keeps making one call and getting the same result, or an error each time. */
export function toolLoops(options?: ToolLoopsOptions): Judge {
  return check(options, {
    name: "tool-loops",
    revision: 2,
    settings: { maxRepeats: z.int().min(1).default(2), ignore: toolNames },
    evaluate(run, { maxRepeats, ignore }) {
      const calls = toolCalls(run);
      if (calls.length === 0) return { skip: "No tool was called." };
      const streaks = new Map<string, { outcome: string | undefined; length: number }>();
      let worst = { name: "", length: 0 };
      // Three sub-agents that each make the same call once are in no loop.
      const callers = new Map(allSubAgents(run).map((each, index) => [each, index]));
      for (const pair of calls) {
        const { call, result, error, subAgent } = pair;
        const key = String(
          stringify([subAgent && callers.get(subAgent), call.name, call.arguments]),
        );
        // Redaction makes different arguments look the same.
        if (ignore.includes(call.name) || holdsPlaceholder(key)) continue;
        const outcome = error ? "error" : stringify(result?.response);
        const streak = streaks.get(key);
        const length = streak && streak.outcome === outcome ? streak.length + 1 : 1;
        streaks.set(key, { outcome, length });
        if (length > worst.length) worst = { name: callName(pair), length };
      }
      const loop = `${worst.name} was called ${worst.length} times with the same arguments and outcome.`;
      return passUnless([worst.length > maxRepeats && loop], {
        calls: calls.length,
        mostRepeats: worst.length,
      });
    },
  });
}
