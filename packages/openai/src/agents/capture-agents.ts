import type { Trace, TracingProcessor } from "@openai/agents";
import type { Spotcheck } from "@spotcheck/core";
import type { CaptureOptions } from "@spotcheck/core/adapter";
import { type AgentRun, agentRun } from "./agent-run.js";
import type { AnySpan } from "./model-step.js";
import { tracing } from "./traced-calls.js";

/** `agentName` defaults to the name of the agent that a run starts with. */
export type CaptureAgentsOptions = Partial<CaptureOptions>;

/** An open span: the root of a run, a part of its main line, or work inside a tool or guardrail. */
interface Place {
  run: AgentRun;
  role: "root" | "main" | "inner";
  /** The tool that it is or lies in. An agent that starts there is a sub-agent. */
  tool?: AnySpan | undefined;
  /** True for the spans of a sub-agent. */
  isDelegated?: boolean | undefined;
}

interface OpenTrace {
  trace: Trace;
  /** With task spans off, nothing else joins the agents of a hand-off. */
  untasked?: AgentRun | undefined;
}

const MAIN_LINE = new Set(["agent", "turn", "custom"]);
const CONTENT = new Set(["response", "generation", "function"]);
/** The SDK never ends the trace of a run that threw, so the oldest are given up. */
const MAX_OPEN = 10_000;

/** A tracing processor for the OpenAI Agents SDK, which reports each `run()` as one run. */
export function captureAgents(
  spotcheck: Spotcheck,
  options: CaptureAgentsOptions = {},
): TracingProcessor {
  const sink = spotcheck.capture;
  const places = new Map<string, Place>();
  const traces = new Map<string, OpenTrace>();
  /** The agent that has just handed off, whose successor is in the same run. */
  const handingOff = new WeakSet<AgentRun>();
  tracing.set(spotcheck, () => places.size > 0);

  function placeOf(span: AnySpan): Place | undefined {
    const {
      spanData: { type },
      parentId,
      traceId,
    } = span;
    const parent = places.get(parentId ?? "");
    if (parent?.tool && (type === "task" || type === "agent")) {
      return { run: parent.run.subAgent(parent.tool), role: "root", isDelegated: true };
    }
    if (parent) {
      const isOnLine = parent.role !== "inner";
      const tool = isOnLine && type === "function" ? span : parent.tool;
      return { ...parent, role: isOnLine && MAIN_LINE.has(type) ? "main" : "inner", tool };
    }
    if (type !== "task" && type !== "agent") return undefined;
    const open = traces.get(traceId);
    const run = (type === "agent" && open?.untasked) || agentRun(sink);
    if (open) open.untasked = undefined;
    return { run, role: "root" };
  }

  function onSpanStart(span: AnySpan): void {
    const place = sink.insideJudge() ? undefined : placeOf(span);
    if (!place) return;
    places.set(span.spanId, place);
    if (places.size > MAX_OPEN) takeOldest(places).run.end("aborted");
    if (span.spanData.type !== "agent" || place.role === "inner") return;
    place.run.begin({
      id: span.spanId,
      agentName: (place.isDelegated ? undefined : options.agentName) ?? span.spanData.name,
      tenantId: options.tenantId,
      conversationId: traces.get(span.traceId)?.trace.groupId ?? undefined,
      metadata: (options.metadata ?? span.traceMetadata) && {
        ...options.metadata,
        ...span.traceMetadata,
      },
    });
  }

  function onSpanEnd(span: AnySpan): void {
    const place = places.get(span.spanId);
    if (!place) return;
    places.delete(span.spanId);
    const { run, role } = place;
    const { type } = span.spanData;
    const open = traces.get(span.traceId);
    if (role === "root") {
      const goesOn = handingOff.delete(run) && type === "agent" && !span.error;
      if (goesOn && open && !place.isDelegated) open.untasked = run;
      else run.end(span.error);
    } else if (places.get(span.parentId ?? "")?.role !== "inner") {
      if (CONTENT.has(type)) run.add(span);
      if (type === "handoff") handingOff.add(run);
    }
  }

  /** The SDK would log what a processor throws, and skip the processors after it. */
  function guarded<Item>(handle: (item: Item) => void): (item: Item) => Promise<void> {
    return async (item) => {
      try {
        handle(item);
      } catch (error) {
        sink.fault(error);
      }
    };
  }

  return {
    onTraceStart: guarded((trace: Trace) => {
      traces.set(trace.traceId, { trace });
      if (traces.size > MAX_OPEN) takeOldest(traces).untasked?.end("aborted");
    }),
    onTraceEnd: guarded(({ traceId }: Trace) => {
      traces.get(traceId)?.untasked?.end("aborted");
      traces.delete(traceId);
    }),
    onSpanStart: guarded(onSpanStart),
    onSpanEnd: guarded(onSpanEnd),
    forceFlush: async () => void (await spotcheck.flush()),
    // The instance is the user's to close.
    shutdown: async () => {},
  };
}

function takeOldest<Value>(map: Map<string, Value>): Value {
  const [key, value] = map.entries().next().value as [string, Value];
  map.delete(key);
  return value;
}
