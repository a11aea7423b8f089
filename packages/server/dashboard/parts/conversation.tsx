import {
  type Message,
  type PairedToolCall,
  type Part,
  type RecordedRun,
  toolCalls,
  turnOf,
} from "@spotcheck/core";
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { count, json } from "../format.js";
import { IsReport } from "./link.js";
import { Shortcuts } from "./shortcuts.js";
import { Empty } from "./states.js";
import { Fold, ToolCall } from "./tool-call.js";

const SPEAKERS = { system: "System", user: "User", assistant: "Agent", tool: "Tool" };

/** Shows a part. A tool's result is shown with its call, and not again where it came. */
function partViewer(pairs: readonly PairedToolCall[]): (part: Part) => VNode | null {
  const pairOf = new Map(pairs.map((pair) => [pair.call, pair]));
  const paired = new Set(pairs.map(({ result }) => result));
  return (part) => {
    switch (part.type) {
      case "text":
        return part.content.trim() ? <p class="text">{part.content}</p> : null;
      case "reasoning":
        return <Fold title="Reasoning" text={part.content} />;
      case "tool_call":
        return <ToolCall call={part} {...pairOf.get(part)} />;
      case "tool_call_response":
        return paired.has(part) ? null : <Fold title="Tool result" text={json(part.response)} />;
      case "media":
        return (
          <p class="muted small">
            [{[part.modality, part.mimeType, part.source].filter(Boolean).join(", ")}]
          </p>
        );
      default:
        return <Fold title={part.kind} text={json(part.data)} />;
    }
  };
}

interface Turn {
  readonly role: Message["role"];
  readonly parts: VNode[];
}

/** Joins an agent's steps into one turn. */
function turnsOf(messages: readonly Message[], view: (part: Part) => VNode | null): Turn[] {
  const turns: Turn[] = [];
  for (const { role, parts } of messages) {
    for (const part of parts) {
      const isPrompt = role === "system" && part.type === "text";
      const shown = isPrompt ? <Fold title="Prompt" text={part.content} /> : view(part);
      if (!shown) continue;
      if (turns.at(-1)?.role !== role) turns.push({ role, parts: [] });
      turns.at(-1)?.parts.push(shown);
    }
  }
  return turns;
}

function Turns({ turns }: { turns: readonly Turn[] }): VNode {
  return (
    <>
      {turns.map(({ role, parts }, index) => (
        <div key={index} class={`turn ${role}`}>
          <span class="speaker">{SPEAKERS[role]}</span>
          <div class="parts">{parts}</div>
        </div>
      ))}
    </>
  );
}

export function Conversation({ run }: { run: RecordedRun | null }): VNode {
  const isReport = useContext(IsReport);
  if (!run) {
    return (
      <Empty title="The transcript is no longer kept">
        Raise <code>transcriptRetention</code> to keep transcripts longer. Labelled and promoted
        runs keep theirs.
      </Empty>
    );
  }
  const pairs = toolCalls({ inputs: run.inputs, wholeConversation: true });
  const errors = pairs.filter(({ error }) => error).length;
  const view = partViewer(pairs);
  const { background, steps } = turnOf(run);
  const { followUp, context = [], reference } = run;
  const response = turnsOf(steps, view);
  return (
    <section class="card conversation">
      <header class="row shortcuts">
        <h2>Conversation</h2>
        <span class="muted small">
          {pairs.length > 0 && count(pairs.length, "tool call")}
          {errors > 0 && `, ${count(errors, "error")}`}
        </span>
        {!isReport && <Shortcuts calls={pairs.length} errors={errors} />}
      </header>
      <Turns turns={turnsOf(background, view)} />
      {context.length > 0 && (
        <Turns
          turns={[
            {
              role: "system",
              parts: [
                <Fold
                  key="context"
                  title={`Context, ${count(context.length, "passage")}`}
                  text={context.join("\n\n")}
                />,
              ],
            },
          ]}
        />
      )}
      <h3 class="divider response" tabIndex={-1}>
        {run.wholeConversation ? "Last response" : "Response"}
      </h3>
      {response.length > 0 ? (
        <Turns turns={response} />
      ) : (
        <p class="muted">The agent gave no output.</p>
      )}
      {followUp.length > 0 && <h3 class="divider">Afterwards</h3>}
      <Turns turns={turnsOf(followUp, view)} />
      {reference && <h3 class="divider">Reference answer</h3>}
      {reference && <p class="text">{reference}</p>}
    </section>
  );
}
