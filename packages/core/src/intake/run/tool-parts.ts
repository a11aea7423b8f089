import type { Json } from "../../contracts/json.js";
import type { ToolCallPart, ToolResultPart } from "../../contracts/messages.js";
import { fieldsOf, firstText } from "./fields.js";
import { parseJson } from "./json-text.js";
import { MAX_DEPTH, snapshot } from "./snapshot.js";

/** Leaves room for the message around the arguments, so that a recorded run can be read again. */
const MAX_ARGUMENT_DEPTH = MAX_DEPTH - 8;

type Field = Json | undefined;

function idOf(id: Field): { id?: string } {
  const text = typeof id === "number" ? String(id) : firstText(id);
  return text === undefined ? {} : { id: text };
}

/** Text that is not JSON, or is past the nesting limit, stays as the model wrote it. */
function parseArguments(written: Field): Json {
  if (written === undefined || written === "") return {};
  if (typeof written !== "string") return written;
  try {
    const { value = null } = snapshot(parseJson(written), MAX_ARGUMENT_DEPTH);
    return typeof value === "string" ? written : value;
  } catch {
    return written;
  }
}

export function toolCallPart(id: Field, name: Field, written: Field): ToolCallPart {
  return {
    type: "tool_call",
    ...idOf(id),
    name: firstText(name) ?? "unknown",
    arguments: parseArguments(written),
  };
}

export function toolResultPart(
  id: Field,
  name: Field,
  response: Field,
  isError = false,
): ToolResultPart {
  const toolName = firstText(name);
  return {
    type: "tool_call_response",
    ...idOf(id),
    ...(toolName !== undefined && { name: toolName }),
    response: response ?? null,
    // MCP tools flag an error inside the result.
    ...((isError || fieldsOf(response).isError === true) && { isError: true }),
  };
}
