import type { RunKey } from "@spotcheck/core";

// Where the reader is lives after the "#", so the server needs no route for each page.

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

/** The filters that every page takes, and that follow the reader from one to the next. */
export function scopeOf({ tenantId, agentName, judge, window, from, to }: Params): Params {
  return { tenantId, agentName, judge, window, from, to };
}
