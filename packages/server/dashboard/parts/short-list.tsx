import type { VNode } from "preact";
import { count } from "../format.js";

interface Props {
  readonly items: readonly VNode[];
  readonly shown: number;
  readonly class?: string;
}

/** A list whose first few items show, with the rest folded away. */
export function ShortList({ items, shown, ...list }: Props): VNode {
  return (
    <div>
      <ul {...list}>{items.slice(0, shown)}</ul>
      {items.length > shown && (
        <details class="more">
          <summary>{count(items.length - shown)} more</summary>
          <ul {...list}>{items.slice(shown)}</ul>
        </details>
      )}
    </div>
  );
}
