import { INPUT_EVENTS } from "./events.js";
import { type Attributes, attribute } from "./span.js";

/**
 * A `chain` is not always a run: see `groupRuns`. An `aside`, such as a guardrail, may call
 * models, but is no step of the agent's.
 */
export type Kind = "agent" | "chain" | "model" | "tool" | "retriever" | "aside";

const KINDS: [key: string, kinds: Map<unknown, Kind>][] = Object.entries({
  "ai.operationId": {
    "ai.generateText": "agent",
    "ai.streamText": "agent",
    "ai.generateObject": "agent",
    "ai.streamObject": "agent",
    "ai.generateText.doGenerate": "model",
    "ai.streamText.doStream": "model",
    "ai.generateObject.doGenerate": "model",
    "ai.streamObject.doStream": "model",
    "ai.toolCall": "tool",
  },
  "gen_ai.operation.name": {
    invoke_agent: "agent",
    invoke_workflow: "chain",
    chat: "model",
    generate_content: "model",
    text_completion: "model",
    execute_tool: "tool",
  },
  "openinference.span.kind": {
    AGENT: "agent",
    CHAIN: "chain",
    LLM: "model",
    TOOL: "tool",
    RETRIEVER: "retriever",
    RERANKER: "aside",
    GUARDRAIL: "aside",
    EVALUATOR: "aside",
  },
  "traceloop.span.kind": { agent: "agent", workflow: "chain", tool: "tool" },
  "llm.request.type": { chat: "model", completion: "model" },
} satisfies Record<string, Record<string, Kind>>).map(([key, kinds]) => [
  key,
  new Map(Object.entries(kinds)),
]);

/** The part that a span plays in a run. Undefined for all others, such as HTTP or embeddings. */
export function kindOf(attributes: Attributes): Kind | undefined {
  for (const [key, kinds] of KINDS) {
    const kind = kinds.get(attributes[key]);
    if (kind) return kind;
  }
  const unnamed = attribute(attributes, "gen_ai.operation.name", "llm.request.type") === undefined;
  const prompt =
    attributes["gen_ai.input.messages"] ??
    attributes["gen_ai.prompt.0.role"] ??
    (attributes["gen_ai.request.model"] &&
      (attributes[INPUT_EVENTS] ?? attributes["gen_ai.prompt"]));
  return unnamed && prompt !== undefined ? "model" : undefined;
}

export function startsRun(kind: Kind | undefined): boolean {
  return kind === "agent" || kind === "chain" || kind === "model";
}
