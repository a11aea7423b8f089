import type { CallbackHandlerMethods } from "@langchain/core/callbacks/base";
import type { Serialized } from "@langchain/core/load/serializable";
import { type Spotcheck, SpotcheckError } from "@spotcheck/core";
import { listenerFor } from "./invocations.js";
import type { CaptureLangChainOptions } from "./options.js";
import type { Start } from "./start.js";

const DEFAULT_NAME = /^(LangGraph|Runnable[A-Z]\w*|StructuredOutput\w*)$/;
const PASSES_ON = /^Runnable(Sequence|WithFallbacks|Retry|Branch)$/;
/** LangGraph tells of interrupts only to handlers with this mark. It may not be installed. */
const GRAPH_HANDLER = Symbol.for("langgraph.graph_callback_handler");

interface Handler extends CallbackHandlerMethods {
  name: string;
  awaitHandlers: boolean;
  copy(): Handler;
  [GRAPH_HANDLER]: true;
  handleInterrupt(event: { runId?: string }): void;
}

function chainKind(chain: Serialized, runType: string | undefined): Start["kind"] {
  if (chain?.id?.[0] === "langgraph" && chain.id[1] === "pregel") return "graph";
  return runType === "prompt" || runType === "parser" ? "plumbing" : "chain";
}

/**
 * A callback handler that observes each top-level invocation of a model, chain, agent or graph as
 * one run. Pass it in the config's `callbacks`. One handler serves any number of invocations.
 */
export function captureLangChain(
  spotcheck: Pick<Spotcheck, "capture">,
  options: CaptureLangChainOptions = {},
): CallbackHandlerMethods {
  if (!spotcheck?.capture) {
    throw new SpotcheckError("invalid-config", "captureLangChain takes a Spotcheck.");
  }
  const listener = listenerFor(spotcheck.capture, options);
  const { start } = listener;
  const end = (output: unknown, id: string): void => listener.end(id, { output });
  const fail = (error: unknown, id: string): void => listener.end(id, { error });

  const handler: Handler = {
    // The declared order of the last three parameters is not the one in which they are passed.
    handleChainStart(chain, input, id, parentId, _tags, metadata, runType, runName) {
      const isNamed = runName && !DEFAULT_NAME.test(runName);
      const name = isNamed ? runName : undefined;
      const passesOn = PASSES_ON.test(chain?.id?.at(-1) ?? "");
      start({ kind: chainKind(chain, runType), id, parentId, name, metadata, input, passesOn });
    },
    handleChainEnd: (output, id, _parentId, _tags, late) =>
      listener.end(id, { output }, late?.inputs),
    handleChainError: (error, id, _parentId, _tags, late) =>
      listener.end(id, { error }, late?.inputs),

    handleChatModelStart: (_model, [input], id, parentId, settings, _tags, metadata, name) =>
      start({ kind: "model", id, parentId, name, metadata, input, settings }),
    handleLLMStart(_model, [content], id, parentId, settings, _tags, metadata, name) {
      const input = [{ role: "user", content }];
      start({ kind: "model", id, parentId, name, metadata, input, settings });
    },
    handleLLMNewToken: (token, _index, id) => listener.write(id, token),
    handleChatModelStreamEvent(event, id) {
      const delta = event.event === "content-block-delta" ? event.delta : undefined;
      listener.write(id, delta?.type === "text-delta" ? delta.text : "");
    },
    handleLLMEnd: end,
    handleLLMError: fail,

    handleToolStart(tool, input, id, parentId, _tags, metadata, runName, callId) {
      const name = runName ?? tool?.id?.at(-1);
      start({ kind: "tool", id, parentId, name, metadata, input, callId });
    },
    handleAgentAction: (_action, id) => listener.act(id),
    handleToolEnd: end,
    handleToolError: fail,

    handleRetrieverStart: (_retriever, input, id, parentId, _tags, metadata, name) =>
      start({ kind: "retriever", id, parentId, name, metadata, input }),
    handleRetrieverEnd: end,
    handleRetrieverError: fail,

    name: "spotcheck",
    // LangChain's background queue would lose the caller's scope, and wait behind other handlers.
    awaitHandlers: true,
    copy: () => handler,
    [GRAPH_HANDLER]: true,
    handleInterrupt: ({ runId = "" }) => listener.pause(runId),
  };
  return handler;
}
