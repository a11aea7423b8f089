const MAX_CHUNK_LENGTH = 512;

/** The index of the first item that passes, where all that fail come before all that pass. */
function firstIndex<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Distinct items in order. They sit in short chunks, so that a change moves few of them. */
export class SortedList<Item extends Key, Key = Item> {
  size = 0;
  readonly #chunks: Item[][] = [];
  readonly #compare: (a: Key, b: Key) => number;

  constructor(compare: (a: Key, b: Key) => number) {
    this.#compare = compare;
  }

  get first(): Item | undefined {
    return this.#chunks[0]?.[0];
  }

  add(item: Item): void {
    const [at, index] = this.#locate(item);
    const chunk = this.#chunks[at];
    if (chunk) chunk.splice(index, 0, item);
    else this.#chunks.push([item]);
    if (chunk && chunk.length > MAX_CHUNK_LENGTH) {
      this.#chunks.splice(at + 1, 0, chunk.splice(MAX_CHUNK_LENGTH / 2));
    }
    this.size++;
  }

  delete(item: Item): boolean {
    const [at, index] = this.#locate(item);
    const chunk = this.#chunks[at];
    if (chunk?.[index] !== item) return false;
    chunk.splice(index, 1);
    if (chunk.length === 0) this.#chunks.splice(at, 1);
    this.size--;
    return true;
  }

  /** The items in order, from the first that is not before `start`. */
  *values(start?: Key): Generator<Item> {
    let [at, index] = start === undefined ? [0, 0] : this.#locate(start);
    for (let chunk = this.#chunks[at]; chunk; chunk = this.#chunks[++at], index = 0) {
      while (index < chunk.length) yield chunk[index++] as Item;
    }
  }

  #locate(key: Key): [chunk: number, index: number] {
    const reached = (item: Item): boolean => this.#compare(item, key) >= 0;
    const found = firstIndex(this.#chunks, (chunk) => reached(chunk.at(-1) as Item));
    const at = Math.max(0, Math.min(found, this.#chunks.length - 1));
    return [at, firstIndex(this.#chunks[at] ?? [], reached)];
  }
}
