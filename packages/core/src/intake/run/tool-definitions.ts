import { type Json, withoutUndefined } from "../../contracts/json.js";
import type { ToolDefinition } from "../../contracts/run.js";
import { camelFields, fieldsOf, firstText, isList, isObject } from "../parts/fields.js";
import { describeKind, invalidRun } from "./invalid-run.js";
import { serialisedIn } from "./serialised.js";

/** Only these three fields are kept: the rest can hold credentials, as an MCP server's does. */
function readTool(value: Json, key?: string): ToolDefinition[] {
  const outer = fieldsOf(value);
  const group = outer.tools ?? outer.functionDeclarations ?? outer.function_declarations;
  if (isList(group)) return group.flatMap((tool) => readTool(tool));
  if (outer.cachePoint) return [];
  const tool = camelFields(
    outer.function ?? outer.custom ?? outer.toolSpec ?? outer.systemTool ?? outer,
  );
  // Gemini's own tools are a key with their settings, such as `{ googleSearch: {} }`.
  const [builtIn] = Object.values(tool).every(isObject) ? Object.keys(tool) : [];
  const name = firstText(key, value, tool.name, tool.serverLabel, tool.type, builtIn);
  if (name === undefined)
    throw invalidRun(
      "A tool in tools has no name. Pass the definitions as you sent them to the model.",
    );
  const schema = tool.parametersJsonSchema ?? tool.parameters ?? tool.inputSchema;
  const parameters = fieldsOf(schema).jsonSchema ?? fieldsOf(schema).json ?? schema;
  return [withoutUndefined({ name, description: firstText(tool.description), parameters })];
}

/** A list of definitions, or the AI SDK's object of tools by name. */
export function normaliseTools(given: Json): ToolDefinition[] {
  const value = serialisedIn(given) ?? given;
  // Bedrock's `toolConfig` has the list under `tools`.
  const list = fieldsOf(value).tools ?? value;
  if (isList(list)) return list.flatMap((tool) => readTool(tool));
  if (isObject(value)) return Object.entries(value).flatMap(([name, tool]) => readTool(tool, name));
  throw invalidRun(`tools is ${describeKind(value)}. Pass an array of tool definitions.`);
}
