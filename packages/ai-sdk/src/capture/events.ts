import type { CallInput, CallOutput, RunStatus } from "@spotcheck/core";
import type {
  GenerateObjectEndEvent,
  GenerateObjectStartEvent,
  GenerateTextEndEvent,
  GenerateTextStartEvent,
} from "ai";

export type StartEvent = GenerateTextStartEvent | GenerateObjectStartEvent;
export type EndEvent = GenerateTextEndEvent | GenerateObjectEndEvent<unknown>;

export function readStart(event: StartEvent): CallInput {
  if (!("tools" in event))
    return { messages: event.messages ?? event.prompt, system: event.system };
  const { messages, instructions, tools, activeTools } = event;
  const offered = Object.entries(tools ?? {})
    .filter(([name]) => activeTools?.includes(name) ?? true)
    .map(([name, { description, inputSchema }]) => ({ name, description, inputSchema }));
  return { messages, system: instructions, tools: offered.length > 0 ? offered : undefined };
}

/** Whether the last step left a tool for the caller to run or to approve. */
function awaitsCaller({ finalStep }: GenerateTextEndEvent): boolean {
  const settled = finalStep.content.filter(
    (part) => part.type === "tool-result" || part.type === "tool-error",
  );
  const ids = new Set(settled.map(({ toolCallId }) => toolCallId));
  return finalStep.toolCalls.some((call) => !call.providerExecuted && !ids.has(call.toolCallId));
}

export function readEnd(event: EndEvent): CallOutput {
  const { usage, finishReason } = event;
  if ("responseMessages" in event) {
    const status = finishReason === "error" ? "failed" : "completed";
    return { response: event.responseMessages, usage, status, continues: awaitsCaller(event) };
  }
  const status = finishReason === "error" || event.error ? "failed" : "completed";
  const agentModel = event.response?.modelId;
  return { response: JSON.stringify(event.object), usage, status, agentModel, error: event.error };
}

/** An abort is the caller's choice. A timeout is a failure, though it too comes through a signal. */
export function statusAfter(reason: unknown, otherwise: RunStatus): RunStatus {
  const name = (reason as Error | undefined)?.name;
  if (name === "TimeoutError") return "failed";
  return name === "AbortError" ? "aborted" : otherwise;
}
