const MAX_ATTRIBUTE_CHARS = 100;

/**
 * Without `<`, text can neither close a tag of ours nor spell a chat template's control token.
 * Unlike a random delimiter, this gives the same prompt each time, which caches depend on.
 */
export function escapeText(text: string): string {
  return text.toWellFormed().replaceAll("<", "&lt;");
}

export type Attributes = Readonly<Record<string, string | number | true | undefined>>;

export function openTag(name: string, attributes: Attributes = {}): string {
  let tag = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    const short = escapeText(String(value).slice(0, MAX_ATTRIBUTE_CHARS));
    tag += ` ${key}=${JSON.stringify(short.replaceAll(">", "&gt;"))}`;
  }
  return `${tag}>`;
}
