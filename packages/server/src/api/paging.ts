import { z } from "zod";
import { limit } from "./schemas/inputs.js";

export const paging = {
  limit: limit(100),
  cursor: z.string().regex(/^\d+$/, "pass the cursor of the previous page").optional(),
};

/** A page of a list that is newest first. Its cursor counts from the oldest, so new items shift nothing. */
export function pageOf<Item>(
  all: readonly Item[],
  limit: number,
  cursor: string | undefined,
): { items: Item[]; cursor?: string } {
  const start = cursor === undefined ? 0 : Math.max(0, all.length - Number(cursor));
  const left = all.length - start - limit;
  return { items: all.slice(start, start + limit), ...(left > 0 && { cursor: `${left}` }) };
}
