/** Charged for a chunk that is kept but is not text, as measuring each would be slow. */
const OBJECT_CHUNK_BYTES = 64;

/** What a stream has yielded so far. */
export class Chunks {
  readonly all: unknown[] = [];
  readonly #keepsAll: boolean;

  constructor(keepsAll: boolean) {
    this.#keepsAll = keepsAll;
  }

  /** Returns about how much memory that took. */
  add(chunk: unknown): number {
    if (!this.#keepsAll && typeof chunk !== "string") return 0;
    this.all.push(chunk);
    return typeof chunk === "string" ? chunk.length + 1 : OBJECT_CHUNK_BYTES;
  }

  text(): string {
    return this.all.join("");
  }
}
