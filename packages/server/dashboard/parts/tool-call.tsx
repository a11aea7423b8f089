import type { PairedToolCall } from "@spotcheck/core";
import type { VNode } from "preact";
import { json } from "../format.js";

const PREVIEW_LENGTH = 200;

function preview(value: unknown): string {
  return (typeof value === "string" ? value : JSON.stringify(value)).slice(0, PREVIEW_LENGTH);
}

function Block({ text }: { text: string }): VNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
  return <pre tabIndex={0}>{text}</pre>;
}

/** Long text, closed to its first line. */
export function Fold({ title, text }: { title: string; text: string }): VNode {
  return (
    <details class="fold">
      <summary>
        <strong>{title}</strong> <span class="clip muted">{preview(text)}</span>
      </summary>
      <Block text={text} />
    </details>
  );
}

export function ToolCall({ call, result, error }: PairedToolCall): VNode {
  return (
    <details class={error ? "fold tool failed" : "fold tool"}>
      <summary>
        <strong class="id">{call.name}</strong>{" "}
        <span class="clip muted id">{preview(call.arguments)}</span>
        {!result && <span class="badge warn">No result</span>}
        {error && <span class="tool-error">{preview(error)}</span>}
      </summary>
      <p class="muted">Arguments</p>
      <Block text={json(call.arguments)} />
      {result && <p class="muted">Result</p>}
      {result && <Block text={json(result.response) || "(empty)"} />}
    </details>
  );
}
