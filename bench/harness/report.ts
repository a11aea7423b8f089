import { median } from "./repeat.ts";

const digits = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

function line(label: string, value: number, note: string): void {
  console.log(`${label.padEnd(56)}${digits.format(value).padStart(9)} ${note}`);
}

/** Prints the median of the samples, with their range, and returns it. */
export function figure(label: string, samples: readonly number[], unit: string): number {
  const ends = [Math.min(...samples), Math.max(...samples)].map((end) => digits.format(end));
  line(label, median(samples), samples.length > 1 ? `${unit} (${ends.join(" to ")})` : unit);
  return median(samples);
}

export function figures<Subject extends string>(
  samples: Record<Subject, number[]>,
  unit: string,
): Record<Subject, number> {
  const entries = Object.entries<number[]>(samples);
  const medians = entries.map(([subject, each]) => [subject, figure(subject, each, unit)]);
  return Object.fromEntries(medians);
}

export function atMost(label: string, value: number, limit: number): void {
  line(`=> ${label}`, value, `at most ${limit}: ${value <= limit ? "met" : "MISSED"}`);
}

export function atLeast(label: string, value: number, limit: number): void {
  line(`=> ${label}`, value, `at least ${limit}: ${value >= limit ? "met" : "MISSED"}`);
}
