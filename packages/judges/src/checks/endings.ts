import {
  type Judge,
  type Message,
  type Part,
  type RecordedRun,
  toolCalls,
  turnOf,
} from "@spotcheck/core";
import type { JudgeOptions } from "../settings.js";
import { check, passUnless, toolNames } from "./check.js";
import { isFinalTool } from "./final-tools.js";

export interface EndingOptions extends JudgeOptions {
  /** Tools whose call is itself the answer, besides the usual names for handing over and finishing. */
  finalTools?: readonly string[] | undefined;
}

/** Spaces and zero-width characters show the user nothing. */
const VISIBLE = /[^\s\p{Cf}\p{Cc}]/u;

function isShown(part: Part): boolean {
  return part.type === "media" || (part.type === "text" && VISIBLE.test(part.content));
}

/** What the agent showed the user or asked of tools, in order. */
function outputOf(messages: readonly Message[]): Part[] {
  return messages
    .filter(({ role }) => role === "assistant")
    .flatMap(({ parts }) => parts.filter((part) => part.type === "tool_call" || isShown(part)));
}

/** The calls that are themselves the answer. A hand-over that failed has handed nothing over. */
function finalCalls(run: RecordedRun, finalTools: readonly string[]): Set<Part> {
  const calls = toolCalls(run).filter(
    ({ call, error }) => !error && isFinalTool(call.name, finalTools),
  );
  return new Set(calls.map(({ call }) => call));
}

/** Fails a run whose response has no text and no media for the user. */
export function emptyResponse(options?: EndingOptions): Judge {
  return check(options, {
    name: "empty-response",
    revision: 2,
    settings: { finalTools: toolNames },
    evaluate(run, { finalTools }) {
      const output = outputOf(turnOf(run).steps);
      const final = finalCalls(run, finalTools);
      // What the agent said on the way, before the request that was left unanswered, is no answer.
      const answered =
        outputOf(run.inputs.modelResponse.messages).some(isShown) ||
        output.some((part) => final.has(part));
      const last = output.at(-1);
      const problem =
        last?.type === "tool_call"
          ? `The agent called ${last.name} but said nothing. If that call is the answer, list it in finalTools.`
          : "The agent said nothing.";
      return passUnless([!answered && problem], { chars: run.inputs.modelResponse.text.length });
    },
  });
}

/** Fails a run that failed, was aborted, or stops on a tool call or inside a block of code. */
export function endedMidTask(options?: EndingOptions): Judge {
  return check(options, {
    name: "ended-mid-task",
    revision: 2,
    settings: { finalTools: toolNames },
    evaluate(run, { finalTools }) {
      const last = outputOf(turnOf(run).steps).at(-1);
      if (!last && run.status === "completed") return { skip: "The agent produced nothing." };
      const stopsOnCall = last?.type === "tool_call" && !finalCalls(run, finalTools).has(last);
      const fences = run.inputs.modelResponse.text.match(/```+/g)?.length ?? 0;
      return passUnless(
        [
          run.status !== "completed" && `The run's status is ${run.status}.`,
          stopsOnCall && `The run ends on a call of ${last.name}, with no answer after it.`,
          fences % 2 === 1 &&
            /^ {0,8}```/m.test(run.inputs.modelResponse.text) &&
            "The answer stops inside a block of code.",
        ],
        { callsWithoutResult: toolCalls(run).filter(({ result }) => !result).length },
      );
    },
  });
}
