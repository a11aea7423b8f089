export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Measures the subjects in turn, round after round, so that noise falls on all alike. */
export async function interleave<Subject extends string, Sample>(
  rounds: number,
  subjects: readonly Subject[],
  measure: (subject: Subject) => Promise<Sample>,
): Promise<Record<Subject, Sample[]>> {
  const samples = Object.fromEntries(subjects.map((subject) => [subject, [] as Sample[]]));
  for (let round = 0; round < rounds; round++) {
    for (const subject of round % 2 === 0 ? subjects : subjects.toReversed()) {
      samples[subject]?.push(await measure(subject));
    }
  }
  return samples as Record<Subject, Sample[]>;
}

export type Pair<Value> = Record<"small" | "large", Value>;
export type Timings = Record<string, Pair<number>>;

/** The median milliseconds of an operation on each of two subjects. */
export async function timePair<Subject>(
  rounds: number,
  subjects: Pair<Subject>,
  operation: (subject: Subject) => Promise<unknown>,
): Promise<Pair<number>> {
  const { small, large } = await interleave(rounds, ["small", "large"], async (size) => {
    const start = performance.now();
    await operation(subjects[size]);
    return performance.now() - start;
  });
  return { small: median(small), large: median(large) };
}

/** Calls `task` for each index below `count`, `width` at a time. */
export async function sideBySide(
  count: number,
  width: number,
  task: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await task(next++);
  };
  await Promise.all(Array.from({ length: width }, lane));
}
