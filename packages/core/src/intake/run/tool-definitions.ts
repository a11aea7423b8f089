import { type Json, withoutUndefined } from "../../contracts/json.js";
import type { ToolDefinition } from "../../contracts/run.js";
import { fieldsOf, firstText, isList, isObject } from "./fields.js";
import { describeKind, invalidRun } from "./invalid-run.js";

/** Only these three fields are kept: the rest can hold credentials, as an MCP server's does. */
function readTool(value: Json, key?: string): ToolDefinition[] {
  const outer = fieldsOf(value);
  if (isList(outer.tools)) return outer.tools.flatMap((tool) => readTool(tool));
  const tool = fieldsOf(outer.function ?? outer.custom ?? outer);
  const name = firstText(key, value, tool.name, tool.server_label, tool.type);
  if (name === undefined)
    throw invalidRun(
      "A tool in tools has no name. Pass the definitions as you sent them to the model.",
    );
  const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? undefined;
  const parameters = fieldsOf(schema).jsonSchema ?? schema;
  return [withoutUndefined({ name, description: firstText(tool.description), parameters })];
}

/** A list of definitions, or the AI SDK's object of tools by name. */
export function normaliseTools(value: Json): ToolDefinition[] {
  if (isList(value)) return value.flatMap((tool) => readTool(tool));
  if (isObject(value)) return Object.entries(value).flatMap(([name, tool]) => readTool(tool, name));
  throw invalidRun(`tools is ${describeKind(value)}. Pass an array of tool definitions.`);
}
