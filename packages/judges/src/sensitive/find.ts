import { DETECTORS, type SensitiveKind } from "./detectors.js";

export interface Finding {
  readonly kind: SensitiveKind;
  readonly start: number;
  readonly end: number;
}

export function placeholderFor(kind: SensitiveKind): string {
  return `[REDACTED_${kind.toUpperCase()}]`;
}

export function holdsPlaceholder(text: string): boolean {
  return text.includes("[REDACTED_");
}

/** So that the `n` of `\n` is never taken for the start of an address, which would break JSON. */
function maskEscapes(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|[nrt\\])/g, (found) => "\0".repeat(found.length));
}

/** Where the text holds data of these kinds, in order. Findings that overlap become one. */
export function findSensitive(text: string, kinds: readonly SensitiveKind[]): Finding[] {
  const masked = maskEscapes(text);
  const found: Finding[] = [];
  for (const { kind, pattern, confirm } of DETECTORS) {
    if (!kinds.includes(kind)) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(masked); match; match = pattern.exec(masked)) {
      const start = match.index + (match.groups?.lead?.length ?? 0);
      const end = pattern.lastIndex;
      if (confirm?.(masked.slice(start, end)) ?? true) found.push({ kind, start, end });
      // A card may begin inside a rejected match, as in "2024 4111 1111 1111 1111".
      else if (kind === "card") pattern.lastIndex = match.index + 1;
    }
  }
  const merged: Finding[] = [];
  for (const next of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || next.start >= last.end) merged.push(next);
    else merged[merged.length - 1] = { ...last, end: Math.max(last.end, next.end) };
  }
  return merged;
}
