import type { ToolResultPart } from "@spotcheck/core";
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { count } from "../format.js";
import { IsReport } from "./link.js";
import { looksFailed } from "./tool-call.js";

function findAll(event: Event, selector: string): HTMLElement[] {
  const conversation = (event.target as Element).closest(".conversation");
  return [...(conversation?.querySelectorAll<HTMLElement>(selector) ?? [])];
}

function goTo(event: Event, selector: string): void {
  const [target] = findAll(event, selector);
  target?.scrollIntoView({ block: "center" });
  target?.focus();
}

function toggleAll(event: Event): void {
  const calls = findAll(event, ".tool");
  const open = calls.some((call) => !call.hasAttribute("open"));
  for (const call of calls) call.toggleAttribute("open", open);
}

/** The top of a conversation, with ways into a long one. Takes the result of each tool call. */
export function Shortcuts({ results }: { results: (ToolResultPart | undefined)[] }): VNode {
  const isLive = !useContext(IsReport);
  const errors = results.filter((result) => result && looksFailed(result)).length;
  return (
    <header class="row shortcuts">
      <h2>Conversation</h2>
      <span class="muted small">
        {results.length > 0 && count(results.length, "tool call")}
        {errors > 0 && `, ${count(errors, "error")}`}
      </span>
      {isLive && (
        <div class="row">
          {errors > 0 && (
            <button type="button" onClick={(event) => goTo(event, ".failed summary")}>
              Go to error
            </button>
          )}
          <button type="button" onClick={(event) => goTo(event, ".divider")}>
            Go to response
          </button>
          {results.length > 0 && (
            <button type="button" onClick={toggleAll}>
              Toggle tool calls
            </button>
          )}
        </div>
      )}
    </header>
  );
}
