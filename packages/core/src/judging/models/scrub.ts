const MAX_CHARS = 400;
/** This many characters in common with the prompt are taken for a quote, not for chance. */
const QUOTE_CHARS = 16;
const WORD = /[^\s"'`,;()<>[\]{}]*[^\s"'`,;()<>[\]{}.:!?]/g;
/** An address, a number or an id: what is personal although it is short. */
const IDENTIFIER = /@|\d{3}/;
const KEY_LIKE = /^sk-|\/\/.*@|[\w+-]{32}/;
const HIDDEN = "[hidden]";

/**
 * A provider's error message, made safe for logs. Servers and gateways echo the requests that they
 * refuse, so the message ends where it starts to quote one, and keys are hidden.
 */
export function scrub(message: string, prompt: string, secrets: readonly string[]): string {
  const keyless = secrets.reduce((text, secret) => text.replaceAll(secret, HIDDEN), message);
  const head = keyless.slice(0, MAX_CHARS);
  const kept = head.slice(0, quoteStart(head, prompt));
  const text = kept
    .replace(WORD, (word) =>
      KEY_LIKE.test(word) || (IDENTIFIER.test(word) && prompt.includes(word)) ? HIDDEN : word,
    )
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();
  return kept.length < keyless.length ? `${text}…` : text;
}

function quoteStart(message: string, prompt: string): number {
  for (let at = 0; at < message.length; at++) {
    // Escaped text cannot be compared with the prompt, so it counts as a quote.
    if (message[at] === "\\") return at;
    const window = message.slice(at, at + QUOTE_CHARS);
    if (window.length === QUOTE_CHARS && prompt.includes(window)) return at;
  }
  return message.length;
}
