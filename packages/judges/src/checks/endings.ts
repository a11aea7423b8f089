import { type Judge, type Part, type RecordedRun, toolCalls } from "@spotcheck/core";
import type { JudgeOptions } from "../settings.js";
import { check, passUnless, toolNames } from "./check.js";

export interface EndingOptions extends JudgeOptions {
  /** Tools whose call is itself the answer, such as a hand-over to a person. */
  finalTools?: readonly string[] | undefined;
}

/** Spaces and zero-width characters show the user nothing. */
const VISIBLE = /[^\s\p{Cf}\p{Cc}]/u;

function isShown(part: Part): boolean {
  return part.type === "media" || (part.type === "text" && VISIBLE.test(part.content));
}

/** What the agent showed the user or asked of tools in its response, in order. */
function outputOf(run: RecordedRun): Part[] {
  return run.inputs.modelResponse.messages
    .filter(({ role }) => role === "assistant")
    .flatMap(({ parts }) => parts.filter((part) => part.type === "tool_call" || isShown(part)));
}

function isFinalCall(part: Part | undefined, finalTools: readonly string[]): boolean {
  return part?.type === "tool_call" && finalTools.includes(part.name);
}

/** Fails a run whose response has no text and no media for the user. */
export function emptyResponse(options?: EndingOptions): Judge {
  return check(options, {
    name: "empty-response",
    revision: 1,
    settings: { finalTools: toolNames },
    evaluate(run, { finalTools }) {
      const output = outputOf(run);
      const answered = output.some((part) => isShown(part) || isFinalCall(part, finalTools));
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
    revision: 1,
    settings: { finalTools: toolNames },
    evaluate(run, { finalTools }) {
      const last = outputOf(run).at(-1);
      if (!last && run.status === "completed") return { skip: "The agent produced nothing." };
      const stopsOnCall = last?.type === "tool_call" && !isFinalCall(last, finalTools);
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
