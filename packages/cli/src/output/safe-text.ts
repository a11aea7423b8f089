// Ids, reasons and transcripts come from strangers. These characters could move the cursor, recolour
// or retitle the terminal, or reorder what is shown.
const UNSAFE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** For text that keeps its lines. */
export function safeText(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, (found) => (found === "\n" || found === "\t" ? found : escaped(found)));
}

/** For text that must stay on one line, so that it cannot pose as another row or message. */
export function safeLine(text: string): string {
  return text.replace(/[\t\r\n]+/g, " ").replace(UNSAFE, escaped);
}

/** Parses to the same value as `JSON.stringify` gives, and is safe to show. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE, (found) =>
    found === "\n" ? found : escaped(found),
  );
}
