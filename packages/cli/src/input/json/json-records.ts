import { type JsonRecord, JsonSplitter } from "./json-splitter.js";

export const MAX_RECORD_BYTES = 64 * 2 ** 20;

/** The records of JSON Lines, of a JSON array, or of pretty-printed values, as they arrive. */
export async function* jsonRecords(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  maxBytes: number = MAX_RECORD_BYTES,
): AsyncGenerator<JsonRecord> {
  const splitter = new JsonSplitter(maxBytes);
  for await (const chunk of chunks) {
    splitter.push(chunk);
    yield* splitter.records.splice(0);
  }
  splitter.end();
  yield* splitter.records;
}
