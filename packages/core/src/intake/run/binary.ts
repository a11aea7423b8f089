/** Shorter runs of base64 characters may be tokens or hashes that a judge should see. */
const MIN_BASE64_LENGTH = 4096;
/** Probing at this interval meets every run that is long enough, without reading all the text. */
const STRIDE = MIN_BASE64_LENGTH / 2;
/** From this length, an unbroken value under one of these keys is binary however it looks. */
const CERTAIN_LENGTH = 65_536;
const BINARY_KEY = /^(data|file_data|images?|audio|blob|b64_json|base64(Data)?)$/;
const BASE64_RUN = /[\w+/-]*={0,2}/y;
const BASE64_CHARACTER = /[\w+/-]/;

export function binaryPlaceholder(bytes: number): string {
  return `[binary, ${bytes} bytes]`;
}

/** Encoded bytes mix cases and digits. Hex, DNA and a row of dashes do not. */
function looksEncoded(run: string): boolean {
  const head = run.slice(0, MIN_BASE64_LENGTH);
  return /[a-z]/.test(head) && /[A-Z]/.test(head) && /\d/.test(head);
}

function isBinary(text: string, start: number, end: number, key: string): boolean {
  if (end - start < MIN_BASE64_LENGTH) return false;
  if (text.endsWith(";base64,", start) || looksEncoded(text.slice(start, end))) return true;
  return end - start === text.length && text.length >= CERTAIN_LENGTH && BINARY_KEY.test(key);
}

/** The text, found under `key`, with a placeholder for each long stretch of base64 in it. */
export function withoutBase64(text: string, key: string): string {
  if (text.length < MIN_BASE64_LENGTH) return text;
  const pieces: string[] = [];
  let copied = 0;
  for (let probe = 0; probe < text.length; probe += STRIDE) {
    BASE64_RUN.lastIndex = probe;
    BASE64_RUN.test(text);
    const end = BASE64_RUN.lastIndex;
    if (end - probe < STRIDE) continue;
    let start = probe;
    while (start > copied && BASE64_CHARACTER.test(text.charAt(start - 1))) start--;
    // In JSON text, the "n" of a line break before the run is no part of it.
    if (text.charAt(start - 1) === "\\") start++;
    if (isBinary(text, start, end, key)) {
      const bytes = Buffer.byteLength(text.slice(start, end), "base64");
      pieces.push(text.slice(copied, start), binaryPlaceholder(bytes));
      copied = end;
    }
    probe = end - STRIDE;
  }
  // Joining copies the pieces. A slice or a concatenation would keep the whole original alive.
  return copied === 0 ? text : [...pieces, text.slice(copied)].join("");
}
