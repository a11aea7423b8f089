/** A key without its letter case and separators, so that `SAMPLE_RATE` matches `sampleRate`. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[_\-\s]/g, "");
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replace = (row[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      next.push(Math.min(replace, (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** The known key that a mistyped one most likely means, and how many edits away it is. */
export function nearestKey(key: string, known: readonly string[]): { key: string; edits: number } {
  const typed = foldKey(key.slice(0, 100));
  const isPartOf = (name: string): boolean => typed.length > 3 && foldKey(name).includes(typed);
  // "threshold" means lowScoreThreshold, though other keys are fewer edits away.
  const candidates = known.some(isPartOf) ? known.filter(isPartOf) : known;
  return candidates
    .map((name) => ({ key: name, edits: editDistance(typed, foldKey(name)) }))
    .reduce((best, candidate) => (candidate.edits < best.edits ? candidate : best));
}
