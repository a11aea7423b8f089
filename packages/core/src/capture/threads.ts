import { isRecord, type Json, type JsonObject } from "../contracts/json.js";
import type { Message } from "../contracts/messages.js";
import type { RunStatus } from "../contracts/run.js";
import { answer, isCall, isResult } from "../intake/parts/build.js";
import { normaliseMessages, normaliseResponse, withSystem } from "../intake/run/normalise.js";
import { textOf } from "../intake/run/text.js";
import { pairToolCalls } from "../intake/run/tool-calls.js";
import { turnStart } from "../intake/run/turn.js";

/** One model call, copied. */
export interface Step {
  sent: JsonObject;
  /** True if `sent` has only the results of tools, and whatever followed them. */
  isTail?: boolean;
  received?: JsonObject;
  continues?: boolean;
  /** Its place among the calls by their end. A call inside a tool ends before the one around it. */
  endOrder?: number;
}

/** A model call, read. */
export interface Exchange {
  readonly step: Step;
  /** With the system prompt. */
  readonly sent: readonly Message[];
  /** The results of tools that it brought to its thread. */
  results: readonly Message[];
  readonly said: readonly Message[];
}

/** The calls that work on one request: a tool loop, with its retries. */
export type Thread = [Exchange, ...Exchange[]];

/** A run may make thousands of separate calls, so each is compared only with the latest. */
export const MAX_COMPARED = 32;

export function statusOf({ step }: Pick<Exchange, "step">): RunStatus {
  return (step.received?.status as RunStatus | undefined) ?? "completed";
}

function isResultItem(item: unknown): boolean {
  if (!isRecord(item)) return false;
  const [block] = Array.isArray(item.content) ? item.content : [];
  const types = `${item.type} ${isRecord(block) && block.type}`;
  return item.role === "tool" || item.role === "function" || /_(output|result)\b/.test(types);
}

/** The end of a request, if it answers the calls that the model last made. Reads no content. */
export function trailingResults(messages: unknown): unknown[] | undefined {
  if (!Array.isArray(messages)) return undefined;
  const isAnswer = (item: unknown): boolean =>
    isRecord(item) && (item.role === "assistant" || String(item.type).endsWith("_call"));
  const tail = messages.slice(messages.findLastIndex(isAnswer) + 1);
  return isResultItem(tail[0]) ? tail : undefined;
}

export function lastText(messages: readonly Message[]): string | undefined {
  return messages
    .filter(({ role }) => role === "assistant")
    .map((message) => textOf(message).trim())
    .findLast(Boolean);
}

export function textBy(role: "system" | "user", { sent }: Pick<Exchange, "sent">): string {
  const message = sent.findLast((each) => each.role === role);
  return message ? textOf(message).trim() : "";
}

// Text that passes between a user, a program and its model is never a log of other messages.

export function readInput(input: Json): Message[] {
  return normaliseMessages(typeof input === "string" ? [input] : input);
}

export function readOutput(output: Json | undefined): Message[] {
  return typeof output === "string" ? answer(output) : normaliseResponse(output);
}

function read(step: Step): Exchange {
  const { messages = [], system } = step.sent;
  const said = readOutput(step.received?.response);
  return { step, sent: withSystem(system, readInput(messages)), results: [], said };
}

function lastSaid(exchanges: readonly Exchange[]): readonly Message[] {
  return exchanges.findLast((exchange) => statusOf(exchange) !== "failed")?.said ?? [];
}

/** What the exchange was sent after the model last spoke. */
function tailOf({ sent }: Exchange): readonly Message[] {
  return sent.slice(sent.findLastIndex(({ role }) => role === "assistant") + 1);
}

function answersCalls(next: Exchange, thread: readonly Exchange[]): boolean {
  const open = pairToolCalls(lastSaid(thread)).filter(({ result }) => !result);
  const asked: Message = { role: "assistant", parts: open.map(({ call }) => call) };
  return pairToolCalls([asked, ...tailOf(next)]).some(({ result }) => result);
}

/** The same request again after a failure, or with the reply so far for the model to go on with. */
function resumes(next: Exchange, thread: Thread): boolean {
  const last = thread.at(-1) ?? thread[0];
  // With the history at the provider, a request may hold nothing but an approval.
  const roles = next.sent.map(({ role }) => role);
  if (next.step.isTail || (roles.includes("tool") && !roles.includes("user"))) {
    return last.step.continues === true;
  }
  const isSame = (role: "system" | "user"): boolean =>
    textBy(role, next) === textBy(role, thread[0]);
  if (!isSame("user") || !isSame("system")) return false;
  return statusOf(last) !== "completed" || turnStart(next.sent) < next.sent.length;
}

/** The thread up to its last call, if that call was sent the same results. One of the two is a side call. */
function forkFor(next: Exchange, threads: readonly Thread[]): Thread | undefined {
  const forked = threads
    .slice(-MAX_COMPARED)
    .findLast((each) => answersCalls(next, each.slice(0, -1)));
  return forked && [forked[0], ...forked.slice(1, -1), next];
}

/** Sorts a run's model calls into the conversations that they belong to, in order of their start. */
export function threadsOf(steps: readonly Step[]): Thread[] {
  const threads: Thread[] = [];
  for (const next of steps.map(read)) {
    const hasResults = tailOf(next).some(({ role }) => role === "tool");
    const answered = hasResults ? threads.findLast((each) => answersCalls(next, each)) : undefined;
    const fork = hasResults && !answered ? forkFor(next, threads) : undefined;
    const resumed = (each: Thread): boolean => !fork && resumes(next, each);
    const thread = answered ?? threads.slice(-MAX_COMPARED).findLast(resumed);
    if (thread || fork || next.step.isTail) {
      next.results = tailOf(next).filter(({ role }) => role === "tool");
    }
    if (thread) thread.push(next);
    else threads.push(fork ?? [next]);
  }
  return threads;
}

/** Whether a tool really ran. A model that is made to call one, to get a label, gets no result. */
export function ranTools(thread: Thread): boolean {
  const steps = thread.flatMap(({ results, said }) => [...results, ...said]);
  const parts = steps.flatMap((message) => message.parts);
  return parts.some(isCall) && parts.some(isResult);
}

export const answerOf = (thread: Thread): string => lastText(lastSaid(thread)) ?? "";
