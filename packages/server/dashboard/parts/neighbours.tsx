import type { VNode } from "preact";
import { useKeys, useLoad } from "../hooks.js";
import { href, listOf, type Params, rowHref } from "../location.js";
import { keptList } from "../result-list.js";
import { Problem } from "./states.js";

/** How far down a list is loaded for the sake of a link that names a row. */
const MAX_PLACE = 5000;

/** The ways from a run back to its list, and to the runs beside it there. */
export function Neighbours({ params }: { params: Params }): VNode {
  const filters = listOf(params);
  const { row = "", place } = params;
  const { data, error, busy } = useLoad(async () => {
    const list = await keptList(filters, Math.min(Number(place) || 0, MAX_PLACE) + 1);
    list.opened = row;
    const found = await list.around(row);
    return [found?.previous, found?.next].map(
      (other) => other && rowHref(other, filters, list.rows.indexOf(other)),
    );
  }, [filters, row]);
  const [previous, next] = (!busy && data) || [];
  const go = (link?: string): unknown => link && location.assign(link);
  useKeys({ k: () => go(previous), j: () => go(next) });

  const step = (name: string, key: string, link: string | undefined): VNode => (
    <a class="button" href={link ?? location.hash} aria-disabled={!link}>
      {name} <kbd>{key}</kbd>
    </a>
  );
  return (
    <nav class="row neighbours" aria-label="List">
      <Problem error={error} />
      <a class="button" href={href("runs", filters)}>
        Back to list
      </a>
      {step("Previous", "K", previous)}
      {step("Next", "J", next)}
    </nav>
  );
}
