import { parse } from "csv-parse/sync";
import { codeOf, UsageError } from "../usage-error.js";
import { plainName } from "./field-map.js";
import { jsonRecords } from "./json-records.js";
import { isObject } from "./parse-json.js";
import type { Source } from "./source.js";

/** A row of a CSV or JSON Lines file. Cells are trimmed, and found by their column's plain name. */
export interface Row {
  /** The file and line, for messages. */
  readonly place: string;
  readonly cells: ReadonlyMap<string, string>;
}

const MAX_BYTES = 64 * 2 ** 20;
const MAX_LINES_ABOVE_HEADER = 50;
const DELIMITERS = [",", ";", "\t"];
const ALIASES = new Map([
  ["run", "runid"],
  ["tenant", "tenantid"],
]);

function columnName(title: string): string {
  const name = plainName(title);
  return ALIASES.get(name) ?? name;
}

async function readText(source: Source): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of source.chunks()) {
    if (Math.max(source.position, source.size ?? 0) > MAX_BYTES) {
      throw new UsageError(`${source.name} is larger than the limit of 64 MiB. Split it.`);
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new UsageError(`${source.name} is not UTF-8 text. Save it as "CSV UTF-8".`);
  }
}

async function jsonRows(name: string, text: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const record of jsonRecords([Buffer.from(text)])) {
    const place = `${name}:${record.line}`;
    if ("problem" in record) throw new UsageError(`${place}: ${record.problem}.`);
    if (!isObject(record.value)) throw new UsageError(`${place}: a row must be a JSON object.`);
    const cells = Object.entries(record.value).map(
      ([key, value]) => [columnName(key), jsonCell(value, `${place}: ${key}`)] as const,
    );
    rows.push({ place, cells: new Map(cells) });
  }
  return rows;
}

function jsonCell(value: unknown, subject: string): string {
  if (
    typeof value === "number" &&
    Math.abs(value) > Number.MAX_SAFE_INTEGER &&
    /id$/i.test(subject)
  ) {
    throw new UsageError(`${subject} is a number that cannot be read exactly. Put it in quotes.`);
  }
  if (value === null) return "";
  return typeof value === "object" ? "{…}" : String(value).trim();
}

/** The header is the first line that names the run's id. What lies above it is a title. */
function findHeader(lines: readonly string[]): { index: number; delimiter: string } | undefined {
  for (const [index, line] of lines.entries()) {
    const delimiter = DELIMITERS.find((candidate) =>
      line.split(candidate).some((title) => columnName(title.replaceAll('"', "")) === "runid"),
    );
    if (delimiter && line.includes(delimiter)) return { index, delimiter };
  }
  return undefined;
}

function parseCsv(
  name: string,
  text: string,
  delimiter: string,
  skipped: number,
): [number, string[]][] {
  const records: [number, string[]][] = [];
  try {
    parse(text, {
      delimiter,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record: (cells, { lines }) => void records.push([skipped + lines, cells]),
    });
    return records;
  } catch (error) {
    if (!String(codeOf(error)).includes("QUOTE")) throw error;
    const line = (records.at(-1)?.[0] ?? skipped) + 1;
    throw new UsageError(`${name}:${line}: a quoted cell is not closed where it should be.`);
  }
}

/** Undoes the apostrophe that keeps a spreadsheet from taking a cell for a formula. */
function csvCell(text = ""): string {
  return text.trim().replace(/^'(?=[=+\-@])/, "");
}

function csvRows(name: string, text: string): Row[] | undefined {
  const top = text.split("\n", MAX_LINES_ABOVE_HEADER);
  const header = findHeader(top);
  if (!header) return undefined;
  const start = top.slice(0, header.index).reduce((sum, line) => sum + line.length + 1, 0);
  const [first, ...records] = parseCsv(name, text.slice(start), header.delimiter, header.index);
  const columns = (first?.[1] ?? []).map(columnName);
  const twice = columns.find((column, index) => column && columns.indexOf(column) < index);
  if (twice) throw new UsageError(`${name} has two columns named "${twice}". Remove one.`);
  return records.map(([line, values]) => {
    const place = `${name}:${line}`;
    if (values.some((value, index) => value && index >= columns.length)) {
      throw new UsageError(
        `${place}: the row has more cells than the header. Put quotes around a cell that holds "${header.delimiter}".`,
      );
    }
    const cells = columns.map((column, index) => [column, csvCell(values[index])] as const);
    return { place, cells: new Map(cells) };
  });
}

/** Reads CSV or JSON Lines whole. `columns` names the expected ones, for messages. */
export async function readSheet(source: Source, columns: string): Promise<Row[]> {
  const { name } = source;
  const text = (await readText(source)).replace(/\r\n?/g, "\n");
  if (!text.trim()) throw new UsageError(`${name} is empty.`);
  // JSON, even if below a comment or a code fence, so that the message is about that line.
  const isJson = /^(?:(?:\/\/|#|```).*\n)?[\s[]*\{/.test(text);
  const rows = isJson ? await jsonRows(name, text) : csvRows(name, text);
  if (!rows) throw new UsageError(`${name} has no run_id column. It needs the header ${columns}.`);
  if (rows.length === 0) throw new UsageError(`${name} has a header but no rows.`);
  return rows;
}
