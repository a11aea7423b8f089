import { createHash } from "node:crypto";

/** Uniform from 0 to 1. */
export type Random = () => number;

/** A generator (xorshift128) that depends only on the name, so each case is repeatable alone. */
export function seeded(name: string): Random {
  const digest = createHash("sha256").update(name).digest();
  let [x = 0, y = 0, z = 0, w = 0] = [0, 4, 8, 12].map((offset) => digest.readInt32LE(offset));
  return () => {
    const t = x ^ (x << 11);
    x = y;
    y = z;
    z = w;
    w = w ^ (w >>> 19) ^ t ^ (t >>> 8);
    return (w >>> 0) / 2 ** 32;
  };
}

/** The score of a pass/fail judge on an agent that passes `percent` of its runs. */
export function passOrFail(random: Random, percent: number): number {
  return random() * 100 < percent ? 100 : 0;
}

export function repeat<Value>(count: number, make: (index: number) => Value): Value[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function median(values: readonly number[]): number {
  return (
    values.toSorted((a, b) => (a === b ? 0 : a - b))[Math.floor(values.length / 2)] ?? Number.NaN
  );
}
