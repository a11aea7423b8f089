import { text } from "node:stream/consumers";
import type { Rubric } from "@spotcheck/core";
import { fieldsOf } from "../input/json/parse-json.js";
import { jsonValue } from "../input/json/structured.js";
import { findSource } from "../input/source.js";
import { UsageError } from "../usage-error.js";

export type Additions = Pick<Rubric, "guidance" | "examples">;

/** Plain text, or the JSON that `trial --align` writes. The rubric checks the values. */
export async function readGuidance(path: string): Promise<Additions> {
  const guidance = (await text((await findSource(path)).chunks())).trim().replace(/\r\n?/g, "\n");
  if (!guidance.startsWith("{")) return { guidance };
  const additions = fieldsOf(jsonValue(guidance));
  if ("guidance" in additions || "examples" in additions) return additions;
  throw new UsageError(`${path} must be plain text, or valid JSON with guidance or examples.`);
}
