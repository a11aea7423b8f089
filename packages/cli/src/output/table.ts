import truncate from "cli-truncate";
import stringWidth from "string-width";
import { safeLine } from "./safe-text.js";
import { type Style, styled } from "./style.js";

export interface Column<Row> {
  readonly title: string;
  /** A column that is undefined in every row is left out. */
  readonly cell: (row: Row) => string | undefined;
  readonly align?: "right";
  readonly style?: (row: Row) => Style | undefined;
  /** Prose, which is cut to the room that the terminal has left. Only for the last column. */
  readonly clip?: boolean;
}

const GAP = "  ";
const MIN_CLIPPED_WIDTH = 16;
/** One freak id must not push every other row off the screen. */
const MAX_PADDED_WIDTH = 64;

export function usedColumns<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
): Column<Row>[] {
  return columns.filter(({ cell }) => rows.some((row) => cell(row) !== undefined));
}

/** Plain columns with no borders, so that `grep` and `awk` work on it. */
export function table<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  maxWidth: number = process.stdout.columns || Number.POSITIVE_INFINITY,
): string {
  const lines: string[][] = [[], ...rows.map(() => [])];
  let room = maxWidth;
  for (const { title, cell, align, style, clip } of usedColumns(rows, columns)) {
    const cells = rows.map(cell);
    const texts = [title, ...cells].map((text) => safeLine(text ?? "-"));
    const widths = texts.map((text) => (clip ? 0 : stringWidth(text)));
    const width = Math.min(
      MAX_PADDED_WIDTH,
      widths.reduce((a, b) => Math.max(a, b)),
    );
    texts.forEach((text, index) => {
      const row = rows[index - 1];
      const shown = clip ? clipped(text, Math.max(room, MIN_CLIPPED_WIDTH)) : text;
      const painted = styled(row === undefined ? "bold" : style?.(row), shown);
      const padding = " ".repeat(Math.max(0, width - (widths[index] ?? 0)));
      lines[index]?.push(align === "right" ? padding + painted : painted + padding);
    });
    room -= width + GAP.length;
  }
  return lines.map((cells) => cells.join(GAP).trimEnd()).join("\n");
}

function clipped(text: string, width: number): string {
  return Number.isFinite(width) ? truncate(text.slice(0, width * 8), width) : text;
}
