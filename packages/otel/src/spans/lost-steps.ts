import type { Message } from "@spotcheck/core";
import { turnStart } from "@spotcheck/core/adapter";
import type { Span } from "./span.js";

/** One model call. */
export interface Step {
  span: Span;
  input: readonly Message[];
  output: readonly Message[];
  failed: boolean;
}

function callIds(messages: readonly Message[]): (string | undefined)[] {
  return messages
    .flatMap(({ parts }) => parts)
    .flatMap((part) => (part.type === "tool_call" ? [part.id] : []));
}

/** For each step, the replies with calls that its prompt shows and that no span before it holds. */
export function lostSteps(steps: readonly Step[]): Map<Step, Step[]> {
  const lost = new Map<Step, Step[]>();
  const known = new Set<string | undefined>([undefined]);
  let count = 0;
  function note(messages: readonly Message[]): void {
    const ids = callIds(messages);
    for (const id of ids) known.add(id);
    count += ids.length;
  }
  for (const step of steps) {
    const turn = step.input.slice(turnStart(step.input));
    if (step === steps[0]) note(turn);
    // Ids alone would not do: some instrumentations give a call another id in the next prompt.
    else if (callIds(turn).length > count) {
      const found: Step[] = [];
      let from = 0;
      turn.forEach((reply, at) => {
        if (reply.role !== "assistant") return;
        const ids = callIds([reply]);
        if (ids.length > 0 && !ids.some((id) => known.has(id))) {
          found.push({ ...step, input: turn.slice(from, at), output: [reply] });
          note([reply]);
        }
        from = at + 1;
      });
      lost.set(step, found);
    }
    note(step.output);
  }
  return lost;
}
