/**
 * The source of each outermost JSON object in prose, in one pass. Undefined if one never closes,
 * since what follows its start could then be either inside it or outside.
 */
export function jsonObjectsIn(text: string): string[] | undefined {
  const objects: string[] = [];
  const opening = /\{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    if (end === undefined) return undefined;
    objects.push(text.slice(match.index, end));
    opening.lastIndex = end;
  }
  return objects;
}

export function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (char === '"') inString = !inString;
    else if (inString) index += char === "\\" ? 1 : 0;
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return index + 1;
  }
  return undefined;
}
