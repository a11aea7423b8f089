import { finished } from "node:stream/promises";
import { promisify } from "node:util";
import { parse } from "csv-parse";
import { parse as parseWhole } from "csv-parse/sync";
import { codeOf } from "../../usage-error.js";
import { MAX_RECORD_BYTES } from "../json/json-records.js";
import { NOT_UTF8 } from "../json/parse-json.js";
import { BrokenFile } from "../source.js";

export interface Header {
  /** How many lines lie above it. */
  readonly index: number;
  readonly delimiter: string;
}

export interface CsvRow {
  /** On which it starts. */
  readonly line: number;
  readonly bytes: number;
  readonly cells: readonly string[];
}

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

const MAX_LINES_ABOVE_HEADER = 50;
const DELIMITERS = [",", ";", "\t"];

/** The header is the first line with several titles, one of them known. What lies above is a title. */
export function findHeader(head: string, isKnown: (title: string) => boolean): Header | undefined {
  for (const [index, line] of head.split(/\r\n?|\n/, MAX_LINES_ABOVE_HEADER).entries()) {
    const delimiter = DELIMITERS.find(
      (one) =>
        line.includes(one) &&
        line.split(one).some((title) => isKnown(title.replaceAll('"', "").trim())),
    );
    if (delimiter) return { index, delimiter };
  }
  return undefined;
}

export function tooManyCells({ delimiter }: Header): string {
  return `the row has more cells than the header. Put quotes around a cell that holds ${JSON.stringify(delimiter)}`;
}

/** The text from the header on, with every line end as `\n`. */
async function* tableText(chunks: Chunks, { index }: Header): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let above = index;
  let afterReturn = false;
  for await (const chunk of chunks) {
    const decoded = decoder.decode(chunk, { stream: true });
    let text = (afterReturn ? decoded.replace(/^\n/, "") : decoded).replace(/\r\n?/g, "\n");
    afterReturn = decoded.endsWith("\r");
    for (; above > 0 && text.includes("\n"); above--) text = text.slice(text.indexOf("\n") + 1);
    if (above === 0) yield text;
  }
  yield decoder.decode();
}

function causeOf(error: unknown): string | undefined {
  const code = String(codeOf(error));
  if (code.includes("QUOTE")) return "a quoted cell is not closed where it should be";
  if (code === "CSV_MAX_RECORD_SIZE") {
    return `the row is larger than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MiB, or a quote is not closed`;
  }
  return code === "ERR_ENCODING_INVALID_ENCODED_DATA" ? `from here on, ${NOT_UTF8}` : undefined;
}

/** The header, then each row that is not empty, as they arrive. */
export async function* csvRows(
  name: string,
  chunks: Chunks,
  header: Header,
): AsyncGenerator<CsvRow> {
  const rows: CsvRow[] = [];
  let end = { lines: 0, bytes: 0 };
  const dialect = { delimiter: header.delimiter, trim: true, relax_column_count: true };
  const parser = parse({
    ...dialect,
    relax_quotes: true,
    raw: true,
    max_record_size: MAX_RECORD_BYTES,
    on_record(found, { lines, bytes }) {
      const { record: cells, raw } = found as unknown as { record: string[]; raw: string };
      // A stray quote is harmless within a line. Across lines, it may have swallowed other rows.
      if (cells.some((cell) => cell.startsWith('"') && cell.includes("\n"))) {
        parseWhole(raw, dialect);
      }
      const row = { line: header.index + end.lines + 1, bytes: bytes - end.bytes, cells };
      // The end of a Markdown code fence. Its start was taken for a title.
      const isFence = header.index > 0 && raw.trim() === "```";
      if (!isFence && cells.some((cell) => cell.trim())) rows.push(row);
      end = { lines, bytes };
      return undefined;
    },
  });
  const ended = finished(parser.resume());
  ended.catch(() => {});
  const write = promisify<string, void>(parser.write.bind(parser));
  try {
    for await (const text of tableText(chunks, header)) {
      await write(text);
      yield* rows.splice(0);
    }
    parser.end();
    await ended;
  } catch (error) {
    yield* rows;
    const cause = causeOf(error);
    throw cause ? new BrokenFile(`${name}:${header.index + end.lines + 1}`, cause) : error;
  }
  yield* rows;
}
