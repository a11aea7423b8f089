import type { SpanError } from "@openai/agents";
import type { Call, RunStatus, Scope, Spotcheck, SubAgent, Usage } from "@spotcheck/core";
import { type AnySpan, modelStep } from "./model-step.js";
import { runInput, runOutput, totalUsage } from "./read-spans.js";

const NO_CONTENT =
  "The Agents SDK's spans hold no messages. Leave traceIncludeSensitiveData on, and use a model " +
  "that makes response or generation spans.";
const NO_REQUEST =
  "A resumed run ended at its approved tool, so its spans do not say what was asked. Pass the " +
  "run's history to spotcheck.observe.";

/** One call of the SDK's `run`, with its hand-offs. */
export interface AgentRun {
  /** Only the first agent counts: it names the run. */
  begin(fields: Scope & { agentName: string }): void;
  add(span: AnySpan): void;
  /** A run inside one of this run's tools. */
  subAgent(tool: AnySpan): AgentRun;
  /** `"aborted"` gives up a run that has not ended. Only the first call counts. */
  end(outcome: SpanError | "aborted" | null): void;
}

type Begin = Parameters<Spotcheck["capture"]["begin"]>;

/** Where a run is reported: to Spotcheck, or to the run whose tool it is. */
interface Sink extends Pick<Spotcheck["capture"], "refuse"> {
  begin(...args: Begin): Pick<Call, "recording" | "end">;
}

export function agentRun(sink: Sink): AgentRun {
  const spans: AnySpan[] = [];
  const delegated: { tool: AnySpan; subAgent: SubAgent; usage?: Usage; waits?: boolean }[] = [];
  let begun: { fields: Begin[0]; call: ReturnType<Sink["begin"]> } | undefined;
  let unreadable: [cause: string, hint: string] | undefined;
  let isOver = false;

  return {
    begin(fields) {
      begun ??= { fields, call: sink.begin(fields, () => ({ messages: [] })) };
    },
    add(span) {
      if (begun?.call.recording) spans.push(span);
    },
    subAgent: (tool) =>
      agentRun({
        begin({ agentName }) {
          const entry: (typeof delegated)[number] = {
            tool,
            subAgent: { agentName, status: "aborted" },
          };
          const recording = begun?.call.recording ?? false;
          if (recording) delegated.push(entry);
          const end: Call["end"] = (output) => {
            const { input, response, status, error, subAgents, usage, continues } = output;
            if (!input) return;
            const subAgent = { agentName, ...input, response, status, error, subAgents };
            Object.assign(entry, { subAgent, usage, waits: continues });
          };
          return { recording, end };
        },
        refuse(_fields, cause, hint) {
          unreadable = [cause, hint];
        },
      }),
    end(outcome) {
      if (!begun || isOver) return;
      isOver = true;
      const { call, fields } = begun;
      if (!call.recording) return call.end({ status: statusOf(outcome) });
      try {
        if (unreadable) return sink.refuse(fields, ...unreadable);
        const steps = spans.flatMap((span) => modelStep(span) ?? []);
        if (outcome === null && steps.length === 0 && spans.length > 0) {
          return sink.refuse(fields, "missing-history", NO_REQUEST);
        }
        if (outcome === null && steps[0]?.input === undefined) {
          return sink.refuse(fields, "no-content", NO_CONTENT);
        }
        // A cancelled stream leaves no error, only a model's span without output.
        const status = statusOf(outcome ?? (steps.at(-1)?.output ? null : "aborted"));
        const { callIds, ...output } = runOutput(
          spans,
          new Set(delegated.flatMap(({ tool, waits }) => (waits ? tool : []))),
        );
        const subAgents = delegated.map(({ tool, subAgent }) => ({
          ...subAgent,
          toolCallId: callIds.get(tool),
        }));
        const usage = totalUsage(
          steps,
          delegated.flatMap((each) => each.usage ?? []),
        );
        const continues = status === "completed" && output.continues;
        const traceId = spans[0]?.traceId;
        const agentModel = steps.findLast(({ model }) => model)?.model;
        const error = typeof outcome === "object" && (outcome?.data?.error ?? outcome?.message);
        const facts = { status, continues, traceId, agentModel, error: error || undefined };
        call.end({ ...output, input: runInput(spans), subAgents, usage, ...facts });
      } finally {
        // This counts only if the call has not been ended above.
        call.end({ status: "aborted", continues: true });
      }
    },
  };
}

function statusOf(outcome: SpanError | "aborted" | null): RunStatus {
  if (outcome === null) return "completed";
  return outcome === "aborted" || ABORT.test(outcome.data?.error) ? "aborted" : "failed";
}

/** A span has only the text of its error. */
const ABORT = /^AbortError|Request was aborted/;
