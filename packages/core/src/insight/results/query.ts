import { z } from "zod";
import {
  durationSchema,
  nameSchema,
  parseArgument,
  timeSchema,
} from "../../contracts/arguments.js";
import { yieldToHost } from "../../contracts/clock.js";
import { type Duration, durationMs } from "../../contracts/options/duration.js";
import {
  type Filter,
  type Page,
  type PageOptions,
  RESULT_STATUSES,
  type ResultMetadata,
  type StoredResult,
} from "../../contracts/result.js";
import type { ResultQuery } from "../../contracts/store/records.js";
import type { Store } from "../../contracts/store/store.js";

const MAX_PAGE_SIZE = 10_000;
const SCAN_PAGE_SIZE = 1000;

/** A filter with its times resolved. Stores match all of it but `metadata`, which core matches. */
export type Selection = Omit<ResultQuery, "order" | "limit" | "cursor" | "brief"> & {
  readonly metadata?: ResultMetadata | undefined;
};

// Strict, because a misspelt `tenantId` that was ignored would select every tenant.
const filterSchema = z.lazy(() =>
  z
    .strictObject({
      tenantId: nameSchema,
      agentName: nameSchema,
      judge: nameSchema,
      version: nameSchema,
      runId: nameSchema,
      status: z.enum(RESULT_STATUSES),
      metadata: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
      from: timeSchema,
      to: timeSchema,
      window: durationSchema,
      includeSuperseded: z.boolean(),
    })
    .partial()
    .refine(({ from, window }) => from === undefined || window === undefined, {
      error: "Give either from or window, not both.",
    }),
);

const pageSchema = z.lazy(() =>
  z.object({
    order: z.enum(["newest", "worst"]).default("newest"),
    limit: z.int().min(1).max(MAX_PAGE_SIZE).default(100),
    cursor: z.string().optional(),
  }),
);

/** Validates a filter and resolves its times. `defaultWindow` applies when it sets no start. */
export async function select(
  store: Store,
  filter: Filter,
  defaultWindow?: Duration,
): Promise<Selection> {
  const { window = durationMs(defaultWindow), ...selection } = parseArgument(filterSchema, filter);
  if (window === undefined || selection.from !== undefined) return selection;
  return { ...selection, from: (selection.to ?? (await store.now())) - window };
}

function hasMetadata(result: StoredResult, wanted: ResultMetadata): boolean {
  const own = result.metadata ?? {};
  return Object.entries(wanted).every(
    ([key, value]) => Object.hasOwn(own, key) && String(own[key]) === String(value),
  );
}

/** One page of results, for `Spotcheck.results`. */
export async function listResults(
  store: Store,
  { order, limit, cursor, ...filter }: Filter & PageOptions,
): Promise<Page<StoredResult>> {
  const paging = parseArgument(pageSchema, { order, limit, cursor });
  const { metadata, ...query } = await select(store, filter);
  if (!metadata) return store.results({ ...query, ...paging });

  const items: StoredResult[] = [];
  let next = paging.cursor;
  let size = Math.max(paging.limit, SCAN_PAGE_SIZE);
  for (;;) {
    const page = await store.results({ ...query, ...paging, limit: size, cursor: next });
    const matches = page.items.filter((result) => hasMetadata(result, metadata));
    const lastWanted = matches[paging.limit - items.length - 1];
    if (lastWanted && lastWanted !== page.items.at(-1)) {
      // Read again up to the last match that fits, to get a cursor at exactly that place.
      size = page.items.indexOf(lastWanted) + 1;
      continue;
    }
    items.push(...matches);
    next = page.cursor;
    if (next === undefined) return { items };
    if (lastWanted) return { items, cursor: next };
    await yieldToHost();
  }
}

/** Every selected result without its long texts, newest first, a page at a time. */
export async function* scanResults(
  store: Store,
  { metadata, ...query }: Selection,
): AsyncGenerator<StoredResult[]> {
  let cursor: string | undefined;
  do {
    if (cursor !== undefined) await yieldToHost();
    const page: Page<StoredResult> = await store.results({
      ...query,
      order: "newest",
      limit: SCAN_PAGE_SIZE,
      cursor,
      brief: true,
    });
    yield metadata ? page.items.filter((result) => hasMetadata(result, metadata)) : page.items;
    cursor = page.cursor;
  } while (cursor !== undefined);
}
