import { UsageError } from "../usage-error.js";

/** The worst and the best value of a file's numbers. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

/** A cell that should hold a grade. */
export interface Grade {
  readonly place: string;
  readonly text: string;
}

const PASS = new Set("pass passed true yes y good success correct 👍".split(" "));
const FAIL = new Set("fail failed false no n bad failure incorrect 👎".split(" "));
/** Up to here, numbers may as well be fractions, stars or marks out of ten. */
const SMALL_SCALE_MAX = 10;

export function parseRange(text: string): Range {
  const [, low, high] = /^(\d+)-(\d+)$/.exec(text.trim()) ?? [];
  if (!(Number(low) < Number(high)))
    throw new UsageError("Write a range such as 0-1, 1-5 or 0-100.");
  return { low: Number(low), high: Number(high) };
}

/** True for a word that means pass, false for one that means fail. */
export function passOf(text: string): boolean | undefined {
  const word = text.normalize("NFKC").toLowerCase().replace(/\.$/, "");
  return PASS.has(word) || (FAIL.has(word) ? false : undefined);
}

function numberOf({ place, text }: Grade): number {
  // "87,5" is a decimal. "1,000" could be either, and is refused.
  const plain = text
    .normalize("NFKC")
    .replace(/^(\d+),(?!\d{3}$)(\d+)$/, "$1.$2")
    .replace(/^0,/, "0.");
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain)) return Number(plain);
  throw new UsageError(`${place}: "${text.slice(0, 40)}" is not pass, fail or a number.`);
}

export interface Scale extends Range {
  /** From 0 to 100. */
  scoreOf(grade: Grade): number;
}

export interface ScaleRequest {
  /** Whose grades these are, for messages. */
  readonly subject: string;
  /** The flag that gives the range, and its value. */
  readonly flag: string;
  readonly range: Range | undefined;
  readonly note: (message: string) => void;
}

function inferRange(numbers: readonly number[], { subject, flag, note }: ScaleRequest): Range {
  const highest = numbers.reduce((a, b) => Math.max(a, b), 0);
  if (highest === 0 || highest > SMALL_SCALE_MAX) return { low: 0, high: 100 };
  if (numbers.every((value) => value === 0 || value === 1)) {
    note(`${subject} are all 0 or 1, so 1 is read as pass and 0 as fail. ${flag} changes that.`);
    return { low: 0, high: 1 };
  }
  const likely = highest <= 1 ? "0-1" : highest <= 5 ? "1-5" : "0-10";
  throw new UsageError(
    `${subject} go no higher than ${highest}, so their scale is unclear. Give it, as in ${flag} ${likely} or ${flag} 0-100.`,
  );
}

/** Settles what these grades mean. */
export function scaleFor(grades: readonly Grade[], request: ScaleRequest): Scale {
  const numbers = grades.filter(({ text }) => passOf(text) === undefined).map(numberOf);
  const { low, high } = request.range ?? inferRange(numbers, request);
  return {
    low,
    high,
    scoreOf(grade) {
      const pass = passOf(grade.text);
      if (pass !== undefined) return pass ? 100 : 0;
      const value = numberOf(grade);
      if (value < low || value > high) {
        throw new UsageError(`${grade.place}: ${value} is outside the range ${low}-${high}.`);
      }
      // Rounded, so that 0.57 is 57 and not just below it.
      return Number((((value - low) * 100) / (high - low)).toFixed(9));
    },
  };
}
