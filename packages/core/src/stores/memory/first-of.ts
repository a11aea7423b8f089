/** The first `limit` items that pass, reading no further than that. */
export function firstOf<Item>(
  items: Iterable<Item>,
  limit: number,
  passes: (item: Item) => boolean = () => true,
): Item[] {
  const found: Item[] = [];
  for (const item of items) {
    if (found.length >= limit) break;
    if (passes(item)) found.push(item);
  }
  return found;
}
