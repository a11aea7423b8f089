import type { LabelInput } from "@spotcheck/core";
import { counted } from "../output/format.js";
import { UsageError } from "../usage-error.js";
import { type Grade, passOf, type Range, type Scale, scaleFor } from "./scale.js";
import { type Row, readSheet } from "./sheet.js";
import type { Source } from "./source.js";

/** A label, with its value from 0 to 100 whatever scale it was given on. */
export interface FileLabel {
  readonly input: LabelInput;
  readonly score: number;
}

/** In order of precedence: beside a `label`, a `score` is most likely a judge's. */
const GRADE_COLUMNS = ["label", "pass", "stars", "score"];
const FIXED_RANGES: Record<string, Range> = {
  pass: { low: 0, high: 1 },
  stars: { low: 1, high: 5 },
};

export function runIdOf({ place, cells }: Row): string {
  const runId = cells.get("runid");
  if (!runId) throw new UsageError(`${place}: the row has no run_id.`);
  return runId;
}

function randomOf({ place, cells }: Row): boolean | undefined {
  const text = cells.get("random");
  if (!text) return undefined;
  const random = text === "1" || (text !== "0" && passOf(text));
  if (random === undefined) throw new UsageError(`${place}: random must be true or false.`);
  return random;
}

function gradeFields(
  { text }: Grade,
  score: number,
  { low, high }: Range,
): Omit<LabelInput, "runId"> {
  const isBinary = high === 1 && score % 100 === 0;
  if (isBinary || passOf(text) !== undefined) return { pass: score === 100 };
  return low === 1 && high === 5 && score % 25 === 0 ? { stars: score / 25 + 1 } : { score };
}

/** Every label in a file. Throws at the first row that is unclear, so that none is misread. */
export async function readLabels(
  source: Source,
  range: Range | undefined,
  note: (message: string) => void,
): Promise<FileLabel[]> {
  const rows = await readSheet(source, "run_id,label");
  const graded = rows.flatMap((row) => {
    const column = GRADE_COLUMNS.find((name) => row.cells.has(name)) ?? "";
    const text = row.cells.get(column);
    return text ? [{ ...row, column, text }] : [];
  });
  if (graded.length === 0) {
    throw new UsageError(
      `${source.name} has no labels. It needs values in a column named label, pass, stars or score.`,
    );
  }
  if (graded.length < rows.length) {
    note(
      `Left out ${counted(rows.length - graded.length, "row")} of ${source.name} with no label.`,
    );
  }

  const scales = new Map<string, Scale>();
  const scaleOf = (column: string): Scale => {
    const request = { subject: `The labels in ${source.name}`, flag: "--label-range", note };
    const grades = graded.filter((row) => row.column === column);
    const scale = scaleFor(grades, { ...request, range: range ?? FIXED_RANGES[column] });
    scales.set(column, scale);
    return scale;
  };
  return graded.map((row) => {
    const scale = scales.get(row.column) ?? scaleOf(row.column);
    const score = scale.scoreOf(row);
    const input = {
      runId: runIdOf(row),
      tenantId: row.cells.get("tenantid") || undefined,
      author: row.cells.get("author") || undefined,
      judge: row.cells.get("about") || undefined,
      comment: row.cells.get("comment") || undefined,
      random: randomOf(row),
      ...gradeFields(row, score, scale),
    };
    return { input, score };
  });
}
