import { BACKSLASH, BRACE, BRACKET, type Cursor, LF, type Place, QUOTE } from "./json-bytes.js";

/** A record whose end has not been found yet. */
export interface OpenRecord extends Place {
  /** Neither an object nor an array, so brackets do not end it. */
  readonly bare: boolean;
  readonly startsLine: boolean;
  readonly pieces: Buffer[];
  bytes: number;
  depth: number;
  /** One of its own values has been an array. */
  hasArray?: boolean;
  inString: boolean;
  escaped: boolean;
  /** Where the next record starts, should this one turn out to be broken. */
  sibling: (Place & { readonly offset: number }) | undefined;
}

export function openRecord(
  { line, indent, blank }: Cursor,
  firstByte: number | undefined,
): OpenRecord {
  const bare = firstByte !== BRACE && firstByte !== BRACKET;
  const state = { bytes: 0, depth: 0, inString: false, escaped: false, sibling: undefined };
  return { line, indent, bare, startsLine: blank, pieces: [], ...state };
}

/** Stops after the closing quote, at the chunk's end, or at a line end, which breaks a string. */
export function passString(open: OpenRecord, chunk: Buffer, from: number): number {
  let { escaped } = open;
  let at = from;
  for (; at < chunk.length; at++) {
    const byte = chunk[at];
    if (byte === LF) break;
    if (byte === QUOTE && !escaped) {
      open.inString = open.escaped = false;
      return at + 1;
    }
    escaped = !escaped && byte === BACKSLASH;
  }
  open.escaped = escaped;
  return at;
}

/** Bare text at the start of a line is more likely the inside of a record that lost its `{`. */
export function looksWhole({ depth, inString, bare, startsLine }: OpenRecord): boolean {
  return depth === 0 && !inString && !(bare && startsLine);
}
