import type { Run } from "@spotcheck/core";
import { isTraceExport } from "@spotcheck/otel/traces";
import { warn } from "../output/print.js";
import { UsageError } from "../usage-error.js";
import { valueAt } from "./field-map.js";
import { jsonRecords } from "./json-records.js";
import { isObject } from "./parse-json.js";
import { type RecordOptions, recordToRun } from "./record-to-run.js";
import { findSource, type Source } from "./source.js";
import { TraceEntries } from "./trace-entries.js";

/** A run or why there is none, with its file and line and its size there. */
export type Entry = ({ readonly run: Run } | { readonly problem: string }) & {
  readonly place: string;
  readonly bytes: number;
};

/** Checks every file before any work starts. */
export async function findSources(paths: readonly string[]): Promise<Source[]> {
  if (paths.filter((path) => path === "-").length > 1) {
    throw new UsageError("Standard input (-) can be read only once.");
  }
  const sources: Source[] = [];
  for (const path of paths) sources.push(await findSource(path));
  return sources;
}

export async function* readRuns(
  sources: readonly Source[],
  options: RecordOptions,
): AsyncGenerator<Entry> {
  const unseen = new Set(options.map?.flatMap(({ path }) => path || []));
  const namesMessages = options.map?.some(({ field }) => field === "messages");
  const traces = new TraceEntries(options);
  let anyRun = false;
  for (const source of sources) {
    let records = 0;
    for await (const record of jsonRecords(source.chunks())) {
      records++;
      const origin = { place: `${source.name}:${record.line}`, bytes: record.bytes };
      if ("problem" in record) {
        yield { ...origin, problem: record.problem };
        continue;
      }
      const { value } = record;
      if (!namesMessages && isTraceExport(value)) {
        yield* traces.add(value, origin.place);
        continue;
      }
      for (const path of unseen) {
        if (isObject(value) && valueAt(value, path) !== undefined) unseen.delete(path);
      }
      const found = recordToRun(value, options);
      anyRun ||= "run" in found;
      yield { ...origin, ...found };
    }
    if (records === 0) warn(`${source.name} holds no records.`);
  }
  yield* traces.end();
  for (const path of anyRun ? unseen : []) warn(`No record has "${path}", which --map names.`);
}
