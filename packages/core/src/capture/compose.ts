import { isDeepStrictEqual } from "node:util";
import type { Json, JsonObject } from "../contracts/json.js";
import type { Message } from "../contracts/messages.js";
import type { ToolDefinition } from "../contracts/run.js";
import { answer, isCall, isResult } from "../intake/parts/build.js";
import { isPresent } from "../intake/parts/fields.js";
import { modelIn } from "../intake/run/agent-model.js";
import { readWithin } from "../intake/run/invalid-run.js";
import { isConversation, readResponse } from "../intake/run/normalise.js";
import { normaliseTools } from "../intake/run/tool-definitions.js";
import { turnStart } from "../intake/run/turn.js";
import { normaliseUsage } from "../intake/run/usage.js";
import { isChore, mainConversation } from "./main-conversation.js";
import {
  answerOf,
  type Exchange,
  lastText,
  ranTools,
  readInput,
  readOutput,
  statusOf,
  type Thread,
  textBy,
  threadsOf,
} from "./threads.js";
import { type Boundary, speakerOf, statusOfWork, usageOf, type Work } from "./work.js";

/** The steps in the order in which they happened, with the main conversation's answer last. */
function stepsOf(main: Thread, delegated: readonly Thread[]): Message[] {
  const last = main.at(-1);
  const end = ({ step }: Exchange): number =>
    Math.min(step.endOrder ?? 0, last?.step.endOrder ?? 0);
  const ordered = [...delegated.flat(), ...main].sort((a, b) => end(a) - end(b));
  // A call that failed and was made again says nothing about the run.
  const kept = ordered.filter((each) => statusOf(each) !== "failed" || each === last);
  return kept.flatMap(({ results, said }) => [...results, ...said]);
}

function toolsOf(threads: readonly Thread[]): ToolDefinition[] | undefined {
  const tools = threads.flat().flatMap(({ step }) => normaliseTools(step.sent.tools ?? []));
  return tools.length > 0
    ? [...new Map(tools.map((tool) => [tool.name, tool])).values()]
    : undefined;
}

/** An argument that is not messages, such as `{ question }`, is shown as its JSON. */
function readArgument(input: Json): Message[] {
  try {
    return readInput(input);
  } catch (error) {
    if (isConversation(input)) throw error;
    return readInput(JSON.stringify(input));
  }
}

/** Whether a call's request is the function's own, and its steps are news. */
function isAnswering(sent: readonly Message[], argument: readonly Message[]): boolean {
  const request = textBy("user", { sent });
  const hasSteps = turnStart(argument) < argument.length;
  return !hasSteps && request !== "" && textBy("user", { sent: argument }).includes(request);
}

/** The captured steps, ending with what the function itself made of them. */
function withReturned(captured: Message[], returned: Message[], hasSubAgents: boolean): Message[] {
  const usesTools = (messages: Message[]): boolean =>
    messages.some(({ parts }) => parts.some((part) => isCall(part) || isResult(part)));
  const hasSteps = hasSubAgents || usesTools(captured);
  if (captured.length === 0 || (usesTools(returned) && !hasSteps)) return returned;
  // A graph's state holds earlier turns, and the steps again. Only its last message can be news.
  const isState = returned.some(({ role }) => role === "user");
  const text = lastText(isState ? returned.slice(-1) : returned);
  const said = isState ? captured.map((each) => lastText([each])) : [lastText(captured)];
  return text === undefined || said.includes(text) ? captured : [...captured, ...answer(text)];
}

/** What the function gave back. Steps that it only passed on stay with the sub-agent that took them. */
function returnedBy({ boundary, subAgents }: Work): Message[] {
  const returned = readOutput(boundary?.output);
  const isSame = (each: Work): boolean =>
    isDeepStrictEqual(each.boundary?.output, boundary?.output);
  if (returned.length < 2 || !subAgents.some(isSame)) return returned;
  return answer(lastText(returned.slice(-1)) ?? "");
}

/** A sub-agent's answer, as that of the agent around it. */
function passedOn({ boundary }: Work, main: Thread): Message[] {
  const text = typeof boundary?.output === "string" ? boundary.output : answerOf(main);
  return text ? answer(text) : [];
}

/** The function gave its user no text, whatever a model had told it. */
function withoutText(steps: readonly Message[]): Message[] {
  return steps
    .map((step) => ({ ...step, parts: step.parts.filter(({ type }) => type !== "text") }))
    .filter(({ parts }) => parts.length > 0);
}

/** With no captured call, a provider's response or request that passed through the function may say. */
function modelNamedBy({ input, output }: Partial<Boundary> = {}): string | undefined {
  const answered = modelIn(output) && readResponse(output).model;
  return answered ?? (input && isConversation(input) ? modelIn(input) : undefined);
}

/** The id of the last tool call that the agent had made when so many model calls had ended. */
function lastCallBefore(order: number, exchanges: readonly Exchange[]): string | undefined {
  const isAsking = ({ step, said }: Exchange): boolean =>
    (step.endOrder ?? order) < order && said.some(({ parts }) => parts.some(isCall));
  return exchanges
    .findLast(isAsking)
    ?.said.flatMap(({ parts }) => parts)
    .findLast(isCall)?.id;
}

function subAgentsOf(work: Work, exchanges: readonly Exchange[], inTool?: string): Json[] {
  return work.subAgents.flatMap((each) => {
    const { agentName, startOrder = 0 } = each;
    const toolCallId = each.toolCallId ?? inTool ?? lastCallBefore(startOrder, exchanges);
    if (agentName === undefined) return subAgentsOf(each, [], toolCallId);
    const { messages, response, tools, error, subAgents } = readWithin("a sub-agent", () =>
      compose(each),
    );
    const status = statusOfWork(each);
    const fields = { agentName, toolCallId, status, messages, response, tools, subAgents };
    return { ...fields, error: status === "failed" ? error : null } as Json;
  });
}

/** The content of the one run that some model calls, and the function around them, amount to. */
export function compose(work: Work): JsonObject {
  const { steps, boundary } = work;
  const returned = returnedBy(work);
  const text = lastText(returned);
  const speaker = speakerOf(work, text);
  const { main: found, delegated } = mainConversation(threadsOf(speaker.steps), text);
  // The function may have got its answer from a model whose calls are not captured.
  const isOwn = speaker === work;
  const isAside =
    found && text && text !== answerOf(found) && (!isOwn || (isChore(found) && !ranTools(found)));
  const main = isAside ? undefined : found;
  const { sent = [], step }: Partial<Exchange> = main?.[0] ?? {};
  // The final call of a tool loop holds the earlier steps of the turn among its messages.
  const turn = turnStart(sent);
  // An agent that is resumed opens with a tool's result, whose call only its own history holds.
  const isResumed = main?.[0].said[0]?.role === "tool";
  const argument =
    isPresent(boundary?.input) && !isResumed ? readArgument(boundary.input) : undefined;
  const earlier = isOwn && (!argument || isAnswering(sent, argument)) ? sent.slice(turn) : [];
  const threads = main && isOwn ? [main, ...delegated] : [];
  const made = main ? (isOwn ? stepsOf(main, delegated) : passedOn(speaker, main)) : [];
  // A sub-agent may have been handed those steps, which are then told from its own as it is read.
  const [handed, response] = work.agentName ? [earlier, made] : [[], [...earlier, ...made]];
  const isSystem = ({ role }: Message): boolean => role === "system";
  const system = argument?.some(isSystem) ? [] : sent.filter(isSystem);
  const isBlank = typeof boundary?.output === "string" && boundary.output.trim() === "";
  const reported = steps.flatMap(({ received }) => received?.subAgents ?? []);

  return {
    messages: [...(argument ? [...system, ...argument] : sent.slice(0, turn)), ...handed],
    response: isBlank
      ? withoutText(response)
      : withReturned(response, returned, reported.length > 0),
    context: step?.sent.context,
    tools: toolsOf(threads),
    agentModel:
      [...(main ?? [])]
        .reverse()
        .map(({ step: { received } }) => received?.agentModel ?? modelIn(received?.response))
        .find(Boolean) ?? modelNamedBy(boundary),
    error: work.error ?? main?.at(-1)?.step.received?.error,
    traceId: step?.received?.traceId,
    spanId: step?.received?.spanId,
    usage: usageOf(work) ?? normaliseUsage(boundary?.output),
    subAgents: [...reported, ...subAgentsOf(work, threads.flat())],
  } as unknown as JsonObject;
}
