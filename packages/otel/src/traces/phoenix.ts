// Phoenix's spans: a row of its dataframe, or an object of its REST API. Python's console exporter
// writes nearly the same.
import { withEvents } from "../spans/events.js";
import { resourceFacts } from "../spans/metadata.js";
import { type Fields, fieldsOf, itemsOf } from "../spans/shapes.js";
import type { Span } from "../spans/span.js";

/** Attributes whose own value may be an object or a list. Any other was nested by Phoenix. */
const WHOLE =
  /(?:^|\.)(?:value|content|arguments|result|json_schema|parameters|metadata|(?:in|out)put\.messages|prompt\.(?:messages|tools)|system_instructions|definitions|toolCalls)$/;
const MAX_DEPTH = 32;
const COLUMN = "attributes.";

function flatten(key: string, value: unknown, depth = 0): [string, unknown][] {
  // An empty cell is an attribute that the span does not have.
  if (value == null || value === "") return [];
  if (typeof value !== "object" || WHOLE.test(key) || depth > MAX_DEPTH) return [[key, value]];
  return Object.entries(value).flatMap(([name, inner]) =>
    flatten(`${key}.${name}`, inner, depth + 1),
  );
}

/** pandas writes milliseconds or text, and leaves out the zone where it is UTC. */
function timeMs(time: unknown): number {
  if (Number(time) > 0) return Number(time);
  const iso = String(time).replace(" ", "T");
  return Date.parse(/:\d\d:\d\d(?:\.\d+)?$/.test(iso) ? `${iso}Z` : iso) || 0;
}

function idOf(id: unknown): string {
  return String(id ?? "").replace(/^0x/, "");
}

function contextOf(row: Fields): { traceId: string; spanId: string } {
  const { trace_id = row["context.trace_id"], span_id = row["context.span_id"] } = fieldsOf(
    row.context,
  );
  return { traceId: idOf(trace_id), spanId: idOf(span_id) };
}

function isSpan(row: Fields): boolean {
  const hasOwnFields = "span_kind" in row || "parent_id" in row;
  return hasOwnFields && contextOf(row).spanId !== "" && !("messages" in row);
}

function toSpan(row: Fields): Span {
  const columns = Object.entries(row)
    .filter(([key]) => key.startsWith(COLUMN))
    .map(([key, value]) => [key.slice(COLUMN.length), value] as const);
  const given = [...Object.entries(fieldsOf(row.attributes)), ...columns];
  const { status_code = row.status_code, description = row.status_message } = fieldsOf(row.status);
  return {
    ...contextOf(row),
    parentSpanId: idOf(row.parent_id),
    name: row.name,
    startMs: timeMs(row.start_time),
    endMs: timeMs(row.end_time),
    error: status_code === "ERROR" ? String(description ?? "") : undefined,
    resource: resourceFacts(fieldsOf(fieldsOf(row.resource).attributes)),
    attributes: withEvents(
      {
        "openinference.span.kind": row.span_kind,
        ...Object.fromEntries(given.flatMap(([key, value]) => flatten(key, value))),
      },
      row.events,
    ),
  };
}

/** How to read the value's spans, if it is one of Phoenix's, a page of them, or a trace. */
export function phoenixReader(value: Fields): (() => Span[]) | undefined {
  const list = value.data ?? value.spans;
  const rows = Array.isArray(list) ? list : [value];
  return isSpan(fieldsOf(rows[0])) ? () => itemsOf(rows).map(toSpan) : undefined;
}
