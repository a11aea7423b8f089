import type { Run } from "@spotcheck/core";
import { turnStart } from "@spotcheck/core/adapter";
import { fieldsOfRun, type RunFields, type RunSpans } from "../spans/group.js";
import { kindOf } from "../spans/kind.js";
import { continues, outcome, readContent } from "../spans/read-run.js";
import { type Attributes, isJudges, JUDGE_ATTRIBUTE, type Span } from "../spans/span.js";
import { whyUnreadable } from "../spans/unreadable.js";

/** A run that was found in a trace, or the reason why one that is there cannot be read. */
export type TracedRun =
  | { readonly run: Run }
  | {
      readonly run?: undefined;
      readonly id: string;
      readonly agentName: string;
      readonly tenantId?: string | undefined;
      /** Such as `"no-content"`, `"cut-short"` or `"unreadable"`. */
      readonly cause: string;
      /** What to do about it. Holds no transcript. */
      readonly reason: string;
    };

export function refusal(
  { id, agentName, tenantId }: RunFields,
  cause: string,
  reason: string,
): TracedRun {
  return { id, agentName, tenantId, cause, reason };
}

export function toRuns(spans: RunSpans, fallbackName: string | undefined): TracedRun[] {
  const fields = fieldsOfRun(spans, fallbackName);
  try {
    if (continues(spans)) return [];
    const content = readContent(spans);
    // The last call of a hand-written loop carries the earlier steps of its turn in its input.
    const turn = turnStart(content.messages);
    const messages = content.messages.slice(0, turn);
    const response = [...content.messages.slice(turn), ...content.response];
    const completedAt = spans.root.endMs > 0 ? new Date(spans.root.endMs) : undefined;
    return [{ run: { ...fields, ...outcome(spans), ...content, messages, response, completedAt } }];
  } catch (error) {
    const { cause, reason } = whyUnreadable(error);
    return [refusal(fields, cause, reason)];
  }
}

const NONE: Attributes = {};

/** A span's place in the tree, and nothing else. */
export function bare(span: Span, attributes = NONE): Span {
  return { ...span, name: undefined, error: undefined, resource: NONE, attributes };
}

/** Of a span that is no part of a run, only its place in the tree matters. */
export function slim(span: Span): Span {
  if (isJudges(span)) return bare(span, { [JUDGE_ATTRIBUTE]: true });
  return kindOf(span.attributes) ? span : bare(span);
}
