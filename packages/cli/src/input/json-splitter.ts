import {
  BRACE,
  BRACKET,
  COMMA,
  Cursor,
  END_BRACE,
  END_BRACKET,
  isBlank,
  LF,
  type Place,
  QUOTE,
} from "./json-bytes.js";
import { looksWhole, type OpenRecord, openRecord, passString } from "./open-record.js";
import { type Parsed, parseJson } from "./parse-json.js";

/** A value or why there is none, with the line on which it starts and its size. */
export type JsonRecord = Parsed & { readonly line: number; readonly bytes: number };

/**
 * Cuts a stream into records: the items of an array, or values that follow one another.
 *
 * Streaming JSON parsers stop at the first fault. This only finds where records end, and leaves
 * each to `JSON.parse`. After a broken one it goes on at the next `{` that begins a line and is
 * indented no further than that record was.
 */
export class JsonSplitter {
  /** The records found so far, for the caller to take. */
  readonly records: JsonRecord[] = [];
  readonly #maxBytes: number;
  readonly #cursor = new Cursor();
  #inArray = false;
  /** The input has shown itself to be JSON Lines. */
  #oneToALine = false;
  /** Set by the first step back. There is no second, which keeps the time linear. */
  #damaged = false;
  #open: OpenRecord | undefined;
  /** A broken record whose remains are being passed over. */
  #broken: (Place & { problem: string; lastLine: number }) | undefined;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  push(chunk: Buffer): void {
    let at = 0;
    while (at < chunk.length) {
      at = this.#open ? this.#readRecord(this.#open, chunk, at) : this.#readGap(chunk, at);
    }
  }

  end(): void {
    while (this.#open) this.#close(this.#open);
    if (this.#broken) this.#reportBroken();
    else if (this.#inArray) {
      const problem = "the array is cut off: it has no closing ]";
      this.records.push({ line: this.#cursor.line, bytes: 0, problem });
    }
  }

  #readGap(chunk: Buffer, from: number): number {
    const cursor = this.#cursor;
    for (let at = from; at < chunk.length; cursor.pass(chunk[at++])) {
      const byte = chunk[at];
      if (isBlank(byte) || byte === COMMA) continue;
      if (this.#broken) {
        const atMargin = cursor.blank && cursor.indent === 0;
        const resumes = this.#inArray ? byte === END_BRACKET : this.#oneToALine || byte === BRACKET;
        if (!(atMargin && resumes) && !cursor.startsSibling(byte, this.#broken)) {
          this.#broken.lastLine = cursor.line;
          continue;
        }
        this.#reportBroken();
      }
      if (byte === BRACKET && !this.#inArray && !this.#oneToALine) this.#inArray = true;
      else if (byte === END_BRACKET && this.#inArray) this.#inArray = false;
      else {
        this.#open = openRecord(cursor, byte);
        return at;
      }
    }
    return chunk.length;
  }

  #readRecord(open: OpenRecord, chunk: Buffer, from: number): number {
    const cursor = this.#cursor;
    let at = from;
    let ended = false;
    while (at < chunk.length && !ended) {
      if (open.inString) {
        at = passString(open, chunk, at);
        ended = open.inString && at < chunk.length;
        continue;
      }
      const byte = chunk[at];
      if (open.depth > 0 && cursor.startsSibling(byte, open)) {
        ended = this.#damaged || this.#oneToALine;
        open.sibling ??= {
          line: cursor.line,
          indent: cursor.indent,
          offset: open.bytes + at - from,
        };
      } else if (byte === LF) ended = open.bare;
      else if (open.bare) ended = this.#inArray && (byte === COMMA || byte === END_BRACKET);
      if (ended) break;
      cursor.pass(byte);
      at++;
      if (byte === QUOTE) open.inString = true;
      else if (open.bare) continue;
      else if (byte === BRACE || byte === BRACKET) open.depth++;
      else if (byte === END_BRACE || byte === END_BRACKET) ended = --open.depth === 0;
    }
    open.bytes += at - from;
    const fits = open.bytes <= this.#maxBytes;
    if (fits || open.sibling) open.pieces.push(chunk.subarray(from, at));
    if (!fits && open.sibling) ended = true;
    if (ended) this.#close(open);
    return at;
  }

  #close(open: OpenRecord): void {
    const { line, indent, pieces, bytes, sibling } = open;
    this.#open = undefined;
    const cursor = this.#cursor;
    const text = Buffer.concat(pieces);
    const parsed = this.#parse(text, bytes, line);
    const endedInPlace = this.#inArray && looksWhole(open) && cursor.indent <= indent;
    if ("value" in parsed || (endedInPlace && !sibling)) {
      this.records.push({ line, bytes, ...parsed });
      this.#oneToALine ||= !this.#inArray && cursor.line === line;
    } else if (sibling) {
      const own = this.#parse(text.subarray(0, sibling.offset), sibling.offset, line);
      this.records.push({ line, bytes: 0, ...own });
      cursor.startLine(sibling);
      this.#damaged = true;
      this.push(text.subarray(sibling.offset));
    } else this.#broken = { line, indent, lastLine: line, ...parsed };
  }

  #parse(text: Buffer, bytes: number, line: number): Parsed {
    if (bytes <= this.#maxBytes) return parseJson(text, line);
    return { problem: `the record is larger than the limit of ${this.#maxBytes / 2 ** 20} MiB` };
  }

  #reportBroken(): void {
    if (!this.#broken) return;
    const { line, lastLine, problem } = this.#broken;
    let extent = lastLine > line ? `. Skipped up to line ${lastLine}` : "";
    if (!extent && this.#inArray) extent = ". Skipped the rest of the line";
    this.records.push({ line, bytes: 0, problem: problem + extent });
    this.#broken = undefined;
  }
}
