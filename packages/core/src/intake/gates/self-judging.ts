import { AsyncLocalStorage } from "node:async_hooks";
import type { Message } from "../../contracts/messages.js";
import type { RecordedRun } from "../../contracts/run.js";

// Two guards keep judges from being judged. The async context catches whatever a judge sets off in
// this process, for every instance. The marker catches its calls when they come back from outside,
// as exported spans or a gateway's logs.

const judging = new AsyncLocalStorage<true>();

/** The last line of the system prompt of every call that a judge makes. */
export const JUDGE_MARKER = "[spotcheck:judge-call]";

export function runAsJudge<Output>(work: () => Output): Output {
  return judging.run(true, work);
}

export function insideJudge(): boolean {
  return judging.getStore() === true;
}

/** Only the system prompt counts, so that an end user cannot opt out by typing the marker. */
export function hasJudgeMarker(messages: readonly Message[]): boolean {
  return messages.some(
    ({ role, parts }) =>
      role === "system" &&
      parts.some((part) => part.type === "text" && part.content.trimEnd().endsWith(JUDGE_MARKER)),
  );
}

export function isJudgeCall(run: RecordedRun): boolean {
  return hasJudgeMarker(run.inputs.messages);
}
