import type { Json } from "../../contracts/json.js";
import type { Message } from "../../contracts/messages.js";
import { isResult } from "../parts/build.js";
import { fieldsOf, isList } from "../parts/fields.js";

const TOOL_PREFIX = "agent-";

function stepsFor(entry: Json): Json[] {
  const { toolCallId: id = null, toolName: name = null, args, result, isError } = fieldsOf(entry);
  const outcome = { id, name, response: result ?? null, isError: isError === true };
  return [
    { role: "assistant", parts: [{ type: "tool_call", id, name, arguments: args ?? {} }] },
    { role: "tool", parts: [{ type: "tool_call_response", ...outcome }] },
  ];
}

/**
 * The sub-agents whose calls Mastra lists in the result of an `agent-<name>` tool. It leaves out
 * those that threw, so one that is `given` for the same call knows better.
 */
export function mastraSubAgents(steps: readonly Message[], given: readonly Json[]): Json[] {
  const told = new Set(given.map(fieldsOf).map((each) => each.toolCallId ?? each.tool_call_id));
  return steps
    .flatMap(({ parts }) => parts.filter(isResult))
    .flatMap(({ id, name, response }) => {
      const { subAgentToolResults: entries } = fieldsOf(response);
      if (!name?.startsWith(TOOL_PREFIX) || !isList(entries) || told.has(id)) return [];
      const agentName = name.slice(TOOL_PREFIX.length);
      return { agentName, toolCallId: id ?? null, response: entries.flatMap(stepsFor) };
    });
}
