import type { Run } from "@spotcheck/core";
import { isTraceExport } from "@spotcheck/otel/traces";
import { warn } from "../output/print.js";
import { valueAt } from "./field-map.js";
import { fileRecords } from "./file-records.js";
import { isInspectLog, isInspectSample, readInspectSample } from "./formats/inspect.js";
import { langfuseRows, langfuseSpans, readLangfuseTrace } from "./formats/langfuse.js";
import { type Logged, MessageLog, messageIn } from "./formats/message-log.js";
import { TraceEntries } from "./formats/traces.js";
import type { JsonRecord } from "./json/json-splitter.js";
import { isObject, listOf } from "./json/parse-json.js";
import { namesMessages, type RecordOptions, recordToRun } from "./record-to-run.js";
import { type Reading, readPlain } from "./run-fields.js";
import { BrokenFile, type Source } from "./source.js";

interface Origin {
  /** The file and line. */
  readonly place: string;
  /** Its size there. */
  readonly bytes: number;
}

/** A run and the format that it came in, or why there is none. */
export type Entry = Origin &
  ({ readonly run: Run; readonly format: string } | { readonly problem: string });

const NO_OBJECT = "a record must be a JSON object with messages";

/** An Inspect log or a page of Langfuse's API stands for the records in it. */
function unpacked(record: JsonRecord): JsonRecord[] {
  if (!("value" in record && isObject(record.value))) return [record];
  const { value, line } = record;
  const log = isInspectLog(value) ? value : undefined;
  const items = log ? listOf(log.samples) : langfuseRows(value);
  if (items?.length === 0) return [{ line, bytes: 0, problem: "the Inspect log has no samples" }];
  const bytes = record.bytes / (items?.length ?? 1);
  return items?.map((item) => ({ value: item, line, bytes, log })) ?? [record];
}

function readingOf(record: Record<string, unknown>, log: unknown): Reading {
  if (log || isInspectSample(record)) return readInspectSample(record, log);
  return readLangfuseTrace(record) ?? readPlain(record);
}

/** Tells each record's format, and joins the records that make one run. */
class RunReader {
  readonly #options: RecordOptions;
  readonly #traces: TraceEntries;
  /** Paths of `--map` that no record has had so far. */
  readonly #unseen: Set<string>;
  #anyRun = false;
  #anyUnread = false;

  constructor(options: RecordOptions) {
    this.#options = options;
    this.#traces = new TraceEntries(options);
    this.#unseen = new Set(options.map?.flatMap(({ path }) => path || []));
  }

  async *read(source: Source): AsyncGenerator<Entry> {
    const { name } = source;
    const log = new MessageLog();
    let line = 0;
    try {
      for await (const found of fileRecords(source, this.#options.map)) {
        line = found.line;
        for (const record of unpacked(found)) yield* this.#entriesOf(record, name, log);
      }
      if (line === 0) warn(`${name} holds no records.`);
    } catch (error) {
      if (!(error instanceof BrokenFile)) throw error;
      this.#anyUnread = true;
      log.noteBadLine(line + 1);
      yield { place: error.place, bytes: 0, problem: error.problem };
    }
    yield* this.#conversations(log.end(), name);
  }

  *end(): Generator<Entry> {
    yield* this.#traces.end(this.#anyUnread);
    if (!this.#anyRun) return;
    for (const path of this.#unseen) warn(`No record has "${path}", which --map names.`);
  }

  *#entriesOf(record: JsonRecord, name: string, log: MessageLog): Generator<Entry> {
    const origin = { place: `${name}:${record.line}`, bytes: record.bytes };
    const given = "value" in record ? record.value : undefined;
    const value = Array.isArray(given) && isObject(given[0]) ? { messages: given } : given;
    if (isObject(value) && !namesMessages(this.#options)) {
      const spans = isTraceExport(value) ? [value] : langfuseSpans(value);
      for (const span of spans ?? []) yield* this.#traces.add(span, origin.place);
      if (spans) return;
      const message = messageIn(value);
      if (message) return yield* this.#conversations(log.add(value, message, record), name);
    }
    this.#anyUnread ||= "problem" in record;
    const problem = "problem" in record ? record.problem : NO_OBJECT;
    const entry = isObject(value)
      ? this.#entryOf(readingOf(value, record.log), origin)
      : { ...origin, problem };
    if ("problem" in entry) log.noteBadLine(record.line);
    yield entry;
  }

  *#conversations(all: Iterable<Logged>, name: string): Generator<Entry> {
    for (const { line, bytes, ...found } of all) {
      const origin = { place: `${name}:${line}`, bytes };
      yield "reading" in found ? this.#entryOf(found.reading, origin) : { ...origin, ...found };
    }
  }

  #entryOf(reading: Reading, origin: Origin): Entry {
    for (const path of this.#unseen) {
      if (valueAt(reading.record, path) !== undefined) this.#unseen.delete(path);
    }
    const found = recordToRun(reading, this.#options);
    this.#anyRun ||= "run" in found;
    return { ...origin, ...found };
  }
}

export async function* readRuns(
  sources: readonly Source[],
  options: RecordOptions,
): AsyncGenerator<Entry> {
  const reader = new RunReader(options);
  for (const source of sources) yield* reader.read(source);
  yield* reader.end();
}
