import { Option } from "commander";
import { parseMapping } from "../input/field-map.js";
import { DEFAULT_AGENT } from "../input/record-to-run.js";
import { repeated } from "./values.js";

/** These give `RecordOptions`. */
export function recordFlags(): Option[] {
  return [
    new Option("--map <field=path>", "where records keep a field, as in messages=traj").argParser(
      repeated(parseMapping),
    ),
    new Option("--agent <name>", `agent of records that name none (default: ${DEFAULT_AGENT})`),
    new Option("--tenant <id>", "tenant of records that name none (default: default)"),
  ].map((option) => option.helpGroup("Input:"));
}
