import {
  type Attributes,
  type Context,
  isSpanContextValid,
  ROOT_CONTEXT,
  TraceFlags,
  trace,
} from "@opentelemetry/api";
import type { Result } from "@spotcheck/core";

/** A log record, as far as it is written here. */
export interface ResultEvent {
  eventName: string;
  timestamp: Date;
  severityNumber: number;
  attributes: Attributes;
  context: Context;
}

const INFO = 9;
const WARN = 13;

/** What both events and metrics say about a result. Each of these has few values. */
export function resultAttributes(result: Result): Attributes {
  return {
    "gen_ai.evaluation.name": result.judge,
    "gen_ai.agent.name": result.agentName,
    "spotcheck.judge.version": result.version,
    "spotcheck.result.status": result.status,
    ...(result.status === "failed" && { "error.type": result.code }),
  };
}

/** The judged span. Never the active one, which belongs to whatever woke the worker. */
function judgedContext({ traceId = "", spanId = "" }: Result): Context {
  const judged = { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true };
  return isSpanContextValid(judged) ? trace.setSpanContext(ROOT_CONTEXT, judged) : ROOT_CONTEXT;
}

export function resultEvent(result: Result, explain: boolean): ResultEvent {
  const { status, score, reason, conversationId } = result;
  const label = result.status === "scored" ? result.label : undefined;
  return {
    eventName: "gen_ai.evaluation.result",
    timestamp: new Date(result.judgedAt),
    severityNumber: status === "failed" ? WARN : INFO,
    context: judgedContext(result),
    attributes: {
      ...resultAttributes(result),
      "spotcheck.run.id": result.runId,
      "spotcheck.tenant.id": result.tenantId,
      ...(score !== null && { "gen_ai.evaluation.score.value": score }),
      ...(label && { "gen_ai.evaluation.score.label": label }),
      ...(explain && reason && { "gen_ai.evaluation.explanation": reason }),
      ...(conversationId && { "gen_ai.conversation.id": conversationId }),
    },
  };
}
