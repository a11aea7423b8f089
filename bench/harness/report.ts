import { median, type Timings } from "./repeat.ts";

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

/** Prints milliseconds with so few results and with 1,000,000. Returns the highest ratio. */
export function table(title: string, few: number, timings: Timings): number {
  const row = (label: string, cells: string[]): void =>
    console.log(label.padEnd(44), ...cells.map((cell) => cell.padStart(10)));
  row(`${title}, ms`, [few.toLocaleString("en"), "1,000,000", "ratio"]);
  for (const [name, { small, large }] of Object.entries(timings)) {
    row(
      name,
      [small, large, large / small].map((value) => value.toFixed(2)),
    );
  }
  return Math.max(...Object.values(timings).map(({ small, large }) => large / small));
}

export function atMost(label: string, value: number, limit: number): void {
  line(`=> ${label}`, value, `at most ${limit}: ${value <= limit ? "met" : "MISSED"}`);
}

export function atLeast(label: string, value: number, limit: number): void {
  line(`=> ${label}`, value, `at least ${limit}: ${value >= limit ? "met" : "MISSED"}`);
}
