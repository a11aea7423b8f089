import { isDeepStrictEqual } from "node:util";
import { deepFreeze, isRecord, type JsonObject } from "../../contracts/json.js";
import type { EvaluationInputs, Message, ModelResponse, Part } from "../../contracts/messages.js";
import type { RecordedRun, Run } from "../../contracts/run.js";
import { invalidRun } from "./invalid-run.js";
import { normaliseMessages, normaliseResponse, normaliseSystem } from "./normalise.js";
import { snapshotRun } from "./snapshot.js";
import { textOf } from "./text.js";

type Conversation = Pick<RecordedRun, "inputs" | "wholeConversation" | "followUp">;

function modelResponse(messages: readonly Message[]): ModelResponse {
  if (messages.length === 0) return { messages: [{ role: "assistant", parts: [] }], text: "" };
  const last = messages.findLast((step) => step.role === "assistant" && textOf(step).trim() !== "");
  return { messages, text: last ? textOf(last) : "" };
}

/** Where the answer to the last answered user message starts and ends. With none, the end. */
function lastAnswer(transcript: readonly Message[]): { start: number; end: number } {
  const spoke = transcript.findLastIndex(({ role }) => role === "assistant");
  const asked = transcript.findLastIndex(({ role }, index) => role === "user" && index < spoke);
  if (asked === -1) return { start: transcript.length, end: transcript.length };
  const next = transcript.findIndex(({ role }, index) => role === "user" && index > spoke);
  return { start: asked + 1, end: next === -1 ? transcript.length : next };
}

function isReadable(part: Part): boolean {
  return part.type === "text" ? part.content.trim() !== "" : part.type !== "other";
}

/** Reads the messages, the system prompt and the response of a snapshot. */
export function readConversation(run: JsonObject): Conversation {
  const sent = normaliseMessages(run.messages);
  if (!sent.some(({ parts }) => parts.some(isReadable))) {
    throw invalidRun(
      "messages holds no text, media or tool call. " +
        "Pass what the agent was sent, with each message's text under content.",
    );
  }
  const system = normaliseSystem(run.system);
  const repeated = isDeepStrictEqual(system, sent.slice(0, system.length));
  const messages = repeated ? sent : [...system, ...sent];
  if (run.response !== undefined) {
    const inputs = { messages, modelResponse: modelResponse(normaliseResponse(run.response)) };
    return { inputs, wholeConversation: false, followUp: [] };
  }
  const { start, end } = lastAnswer(messages);
  return {
    inputs: {
      messages: messages.slice(0, start),
      modelResponse: modelResponse(messages.slice(start, end)),
    },
    wholeConversation: true,
    followUp: messages.slice(end),
  };
}

/** What a judge would be given for this run: a frozen copy, in one shape for every provider. */
export function toEvaluationInputs(run: Pick<Run, "messages"> & Partial<Run>): EvaluationInputs {
  if (!isRecord(run)) throw invalidRun("A run is an object, such as { messages, response }.");
  return deepFreeze(readConversation(snapshotRun(run).run).inputs);
}

/** Whether two inputs hold the same values. The order of keys makes no difference. */
export function inputsEqual(a: EvaluationInputs, b: EvaluationInputs): boolean {
  return isDeepStrictEqual(a, b);
}
