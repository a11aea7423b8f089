import type { Json, JsonObject } from "../../contracts/json.js";
import { callPart, flatCall, isFlagged, resultPart, valueUnder } from "../parts/build.js";
import { fieldsOf, isObject, isPresent } from "../parts/fields.js";
import type { Reader } from "../parts/reader.js";

/** A server tool's details repeat its name as their `type`. */
function detailsOf(value: Json | undefined): JsonObject {
  const { type: _, ...details } = fieldsOf(value);
  return details;
}

/** The parts of OpenTelemetry's GenAI conventions, which are also Spotcheck's own. */
export const openTelemetry: Reader = {
  name: "OpenTelemetry",

  part(block, at) {
    const { type, id, name, kind, data, server_tool_call: call } = block;
    switch (type) {
      case "tool_call":
        return [flatCall(block, at)];
      case "tool_call_response": {
        const response = valueUnder(block, ["response", "result"], at);
        return [resultPart(id, name, response, isFlagged(block))];
      }
      case "server_tool_call":
        if (!isObject(call)) return [flatCall(block, at)];
        return [callPart(id, name ?? call.type, detailsOf(call), at)];
      case "server_tool_call_response": {
        const response = valueUnder(block, ["server_tool_call_response", "response"], at);
        const details = isObject(response) ? detailsOf(response) : response;
        return [resultPart(id, name, details, isFlagged(block) || isFlagged(fieldsOf(response)))];
      }
      case "other":
        if (typeof kind !== "string" || !isPresent(data)) return undefined;
        return [{ type, kind, data }];
      default:
        return undefined;
    }
  },
};
