import type { ToolCallPart, ToolResultPart } from "@spotcheck/core";
import type { VNode } from "preact";
import { json } from "../format.js";

const PREVIEW_LENGTH = 200;

function preview(value: unknown): string {
  return (typeof value === "string" ? value : JSON.stringify(value)).slice(0, PREVIEW_LENGTH);
}

/** Long text, closed to its first line. */
export function Fold({ title, text }: { title: string; text: string }): VNode {
  return (
    <details class="fold">
      <summary>
        <strong>{title}</strong> <span class="clip muted">{preview(text)}</span>
      </summary>
      <pre>{text}</pre>
    </details>
  );
}

/** Most tools report an error only in their text. */
export function looksFailed({ isError, response }: ToolResultPart): boolean {
  return isError ?? (typeof response === "string" && /^error\b/i.test(response));
}

interface Props {
  readonly call: ToolCallPart;
  readonly result: ToolResultPart | undefined;
}

export function ToolCall({ call, result }: Props): VNode {
  const failed = result !== undefined && looksFailed(result);
  return (
    <details class={failed ? "fold tool failed" : "fold tool"}>
      <summary>
        <strong class="id">{call.name}</strong>{" "}
        <span class="clip muted id">{preview(call.arguments)}</span>
        {!result && <span class="badge warn">No result</span>}
        {failed && <span class="tool-error">{preview(result.response)}</span>}
      </summary>
      <h4>Arguments</h4>
      <pre>{json(call.arguments)}</pre>
      {result && <h4>Result</h4>}
      {result && <pre>{json(result.response) || "(empty)"}</pre>}
    </details>
  );
}
