import { UsageError } from "../usage-error.js";
import { csvRows, findHeader, type Header, tooManyCells } from "./csv/csv-rows.js";
import { plainName } from "./field-map.js";
import { jsonRecords } from "./json/json-records.js";
import { isObject } from "./json/parse-json.js";
import type { Source } from "./source.js";

/** A row of a CSV or JSON Lines file. Cells are trimmed, and found by their column's plain name. */
export interface Row {
  /** The file and line, for messages. */
  readonly place: string;
  readonly cells: ReadonlyMap<string, string>;
}

const MAX_BYTES = 64 * 2 ** 20;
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
  let bytes = 0;
  for await (const chunk of source.chunks()) {
    bytes += chunk.length;
    if (Math.max(bytes, source.size ?? 0) > MAX_BYTES) {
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
      ([key, value]) => [columnName(key), jsonCell(value)] as const,
    );
    rows.push({ place, cells: new Map(cells) });
  }
  return rows;
}

function jsonCell(value: unknown): string {
  if (value === null) return "";
  return typeof value === "object" ? "{…}" : String(value).trim();
}

/** Undoes the apostrophe that keeps a spreadsheet from taking a cell for a formula. */
function csvCell(text = ""): string {
  return text.trim().replace(/^'(?=[=+\-@])/, "");
}

async function tableRows(name: string, text: string, header: Header): Promise<Row[]> {
  const rows: Row[] = [];
  let columns: string[] | undefined;
  for await (const { line, cells } of csvRows(name, [Buffer.from(text)], header)) {
    const place = `${name}:${line}`;
    if (!columns) {
      columns = cells.map(columnName);
      const twice = columns.find((column, index, all) => column && all.indexOf(column) < index);
      if (twice) throw new UsageError(`${name} has two columns named "${twice}". Remove one.`);
    } else if (cells.slice(columns.length).some(Boolean)) {
      throw new UsageError(`${place}: ${tooManyCells(header)}.`);
    } else {
      rows.push({ place, cells: new Map(columns.map((key, at) => [key, csvCell(cells[at])])) });
    }
  }
  return rows;
}

/** Reads CSV or JSON Lines whole. `columns` names the expected ones, for messages. */
export async function readSheet(source: Source, columns: string): Promise<Row[]> {
  const { name } = source;
  const text = (await readText(source)).replace(/\r\n?/g, "\n");
  if (!text.trim()) throw new UsageError(`${name} is empty.`);
  // JSON, even if below a comment or a code fence, so that the message is about that line.
  const isJson = /^(?:(?:\/\/|#|```).*\n)?[\s[]*\{/.test(text);
  const header = findHeader(text, (title) => columnName(title) === "runid");
  const rows = isJson
    ? await jsonRows(name, text)
    : header && (await tableRows(name, text, header));
  if (!rows) throw new UsageError(`${name} has no run_id column. It needs the header ${columns}.`);
  if (rows.length === 0) throw new UsageError(`${name} has a header but no rows.`);
  return rows;
}
