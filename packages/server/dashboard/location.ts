import type { RunKey } from "@spotcheck/core";

// Where the reader is lives after the "#", so the server needs no route for each page.

export const METADATA = "metadata.";

export type Params = Readonly<Record<string, string | undefined>>;

export interface Place {
  readonly page: string;
  readonly params: Params;
}

export function readPlace(hash: string): Place {
  const { pathname, searchParams } = new URL(`http://page/${hash.replace(/^#?\/*/, "")}`);
  return { page: pathname.slice(1), params: Object.fromEntries(searchParams) };
}

/** A query string, with its "?", of the parameters that have a value. */
export function search(params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => !!entry[1]);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function href(page: string, params: Params = {}): string {
  return `#/${page}${search(params)}`;
}

export function runHref({ tenantId, runId }: RunKey): string {
  return href("run", { tenantId, runId });
}

/** A run's page that knows the list it was opened from, and its row there. */
export function rowHref(row: RunKey & { id: string }, filters: Params, place: number): string {
  const { tenantId, runId, id } = row;
  return href("run", { tenantId, runId, list: search(filters), row: id, place: String(place) });
}

/** The filters of that list. */
export function listOf({ list }: Params): Params {
  return Object.fromEntries(new URLSearchParams(list));
}

/** The filters that every page takes, and that follow the reader from one to the next. */
export function scopeOf({ tenantId, agentName, judge, window, from, to, ...rest }: Params): Params {
  const metadata = Object.entries(rest).filter(([name]) => name.startsWith(METADATA));
  return { tenantId, agentName, judge, window, from, to, ...Object.fromEntries(metadata) };
}
