import { isInspectLog } from "../formats/inspect.js";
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
export type JsonRecord = Parsed & {
  readonly line: number;
  readonly bytes: number;
  /** Which of the input's arrays it is an item of, counted from 1. */
  readonly array?: number | undefined;
  /** What came before that array, if it is the samples of an Inspect log. */
  readonly log?: unknown;
};

/**
 * Cuts a stream into records: the items of an array, or values that follow one another.
 *
 * Streaming JSON parsers stop at the first fault, and take three times as long. This only finds
 * where records end, and leaves each to `JSON.parse`. After a broken one it goes on at the next `{`
 * that begins a line and is indented no further than that record was.
 *
 * An Inspect log is one object of any size, so its samples are the records.
 */
export class JsonSplitter {
  /** The records found so far, for the caller to take. */
  readonly records: JsonRecord[] = [];
  readonly #maxBytes: number;
  readonly #cursor = new Cursor();
  #inArray = false;
  #arrays = 0;
  /** The Inspect log that is being read, up to its samples. */
  #log: (Place & { readonly head: unknown }) | undefined;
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
      this.#add({ line: this.#cursor.line, bytes: 0, problem });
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
      if (byte === BRACKET && !this.#inArray && !this.#oneToALine) this.#enterArray();
      else if (byte === END_BRACKET && this.#inArray) {
        this.#inArray = false;
        if (!this.#log) continue;
        this.#open = { ...openRecord(cursor, BRACE), indent: this.#log.indent, depth: 1 };
        return at + 1;
      } else {
        this.#open = openRecord(cursor, byte);
        return at;
      }
    }
    return chunk.length;
  }

  #enterArray(): void {
    this.#inArray = true;
    this.#arrays++;
  }

  /** For the first array in a record, which starts where `last` ends. */
  #entersSamples(open: OpenRecord, last: Buffer): boolean {
    if (this.#inArray || open.bytes > this.#maxBytes) return false;
    const text = Buffer.concat([...open.pieces, last]);
    if (!/"samples"\s*:\s*\[$/.test(text.toString("latin1", Math.max(0, text.length - 32)))) {
      return false;
    }
    const parsed = parseJson(Buffer.concat([text, Buffer.from("]}")]), open.line, true);
    if (!("value" in parsed && isInspectLog(parsed.value))) return false;
    this.#log = { line: open.line, indent: open.indent, head: parsed.value };
    this.#open = undefined;
    this.#enterArray();
    return true;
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
      else if (byte === BRACKET && open.depth === 1 && !open.hasArray) {
        if (this.#entersSamples(open, chunk.subarray(from, at))) return at;
        open.hasArray = true;
        open.depth++;
      } else if (byte === BRACE || byte === BRACKET) open.depth++;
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
    if (this.#log && !this.#inArray) {
      // What follows the samples only sums up their scores.
      this.#log = undefined;
      if (open.depth > 0) this.#add({ line, bytes: 0, problem: "the log is cut off" });
      return;
    }
    const cursor = this.#cursor;
    const text = Buffer.concat(pieces);
    const parsed = this.#parse(text, bytes, line);
    const endedInPlace = this.#inArray && looksWhole(open) && cursor.indent <= indent;
    if ("value" in parsed || (endedInPlace && !sibling)) {
      this.#add({ line, bytes, ...parsed });
      this.#oneToALine ||= !this.#inArray && cursor.line === line;
    } else if (sibling) {
      const own = this.#parse(text.subarray(0, sibling.offset), sibling.offset, line);
      this.#add({ line, bytes: 0, ...own });
      cursor.startLine(sibling);
      this.#damaged = true;
      this.push(text.subarray(sibling.offset));
    } else this.#broken = { line, indent, lastLine: line, ...parsed };
  }

  #add(record: JsonRecord): void {
    const array = this.#inArray ? this.#arrays : undefined;
    this.records.push({ ...record, array, log: this.#log?.head });
  }

  #parse(text: Buffer, bytes: number, line: number): Parsed {
    if (bytes <= this.#maxBytes) return parseJson(text, line, this.#log !== undefined);
    return { problem: `the record is larger than the limit of ${this.#maxBytes / 2 ** 20} MiB` };
  }

  #reportBroken(): void {
    if (!this.#broken) return;
    const { line, lastLine, problem } = this.#broken;
    let extent = lastLine > line ? `. Skipped up to line ${lastLine}` : "";
    if (!extent && this.#inArray) extent = ". Skipped the rest of the line";
    this.#add({ line, bytes: 0, problem: problem + extent });
    this.#broken = undefined;
  }
}
