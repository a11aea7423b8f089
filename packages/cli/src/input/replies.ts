import { UsageError } from "../usage-error.js";
import { jsonRecords } from "./json/json-records.js";
import { fieldsOf } from "./json/parse-json.js";
import type { Source } from "./source.js";

/** Each reply's text, by its prompt's id. */
export async function readReplies(source: Source): Promise<Map<string, string>> {
  const replies = new Map<string, string>();
  for await (const record of jsonRecords(source.chunks())) {
    const place = `${source.name}:${record.line}`;
    if ("problem" in record) throw new UsageError(`${place}: ${record.problem}.`);
    const { id, reply } = fieldsOf(record.value);
    if (typeof id !== "string" || reply == null) {
      throw new UsageError(`${place}: a line needs the "id" of its prompt, and a "reply".`);
    }
    const text = typeof reply === "string" ? reply : JSON.stringify(reply);
    if ((replies.get(id) ?? text) !== text) {
      throw new UsageError(`${place}: the prompt ${id} already has another reply. Keep one.`);
    }
    replies.set(id, text);
  }
  return replies;
}
