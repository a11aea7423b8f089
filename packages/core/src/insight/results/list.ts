import { z } from "zod";
import { nameSchema, parseArgument } from "../../contracts/arguments.js";
import { yieldToHost } from "../../contracts/clock.js";
import type { ListFilter, Page, PageOptions, StoredResult } from "../../contracts/result.js";
import type { Store } from "../../contracts/store/store.js";
import { hasMetadata, SCAN_PAGE_SIZE, select } from "./query.js";

export const MAX_PAGE_SIZE = 10_000;
/** No index finds a word in a reason, so one call reads only so far. */
const MAX_SEARCHED = 20_000;

const pageSchema = z.lazy(() =>
  z.object({
    order: z.enum(["newest", "worst"]).default("newest"),
    limit: z.int().min(1).max(MAX_PAGE_SIZE).default(100),
    cursor: z.string().optional(),
    search: z
      .string()
      .trim()
      .max(1000)
      .pipe(nameSchema as z.ZodType<string, string>)
      .optional(),
  }),
);

function mentions({ runId, reason = "" }: StoredResult, text: string): boolean {
  return runId.toLowerCase().includes(text) || reason.toLowerCase().includes(text);
}

/** One page of results, for `Spotcheck.results`. */
export async function listResults(
  store: Store,
  { order, limit, cursor, search: asked, ...filter }: ListFilter & PageOptions,
): Promise<Page<StoredResult>> {
  const { search, ...paging } = parseArgument(pageSchema, { order, limit, cursor, search: asked });
  const { metadata, ...query } = await select(store, filter);
  if (!metadata && !search) return store.results({ ...query, ...paging });
  if (search && query.runId === undefined) {
    const named = await store.results({ ...query, runId: search, order: "newest", limit: 1 });
    if (named.items.length > 0) query.runId = search;
  }

  const text = search?.toLowerCase();
  const isWanted = (result: StoredResult): boolean =>
    hasMetadata(result, metadata ?? {}) && (!text || mentions(result, text));
  const items: StoredResult[] = [];
  let next = paging.cursor;
  let size = SCAN_PAGE_SIZE;
  for (let read = size; ; read += size) {
    const page = await store.results({ ...query, ...paging, limit: size, cursor: next });
    const matches = page.items.filter(isWanted);
    const lastWanted = matches[paging.limit - items.length - 1];
    if (lastWanted && lastWanted !== page.items.at(-1)) {
      // Read again up to the last match that fits, to get a cursor at exactly that place.
      size = page.items.indexOf(lastWanted) + 1;
      continue;
    }
    items.push(...matches);
    next = page.cursor;
    if (next === undefined) return { items };
    if (lastWanted || (text && read >= MAX_SEARCHED)) return { items, cursor: next };
    await yieldToHost();
  }
}
