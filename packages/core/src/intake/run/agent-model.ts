import type { Json, JsonObject } from "../../contracts/json.js";
import { fieldsOf, firstText, listOf } from "../parts/fields.js";

function nameIn(at: JsonObject): string | undefined {
  return firstText(at.model, at.modelId, at.modelVersion, at.model_version, at.model_name);
}

/** The model that a request or response names, in any provider's or framework's way. Of several, the last. */
export function modelIn(value: Json | undefined): string | undefined {
  for (const item of listOf(fieldsOf(value).messages).concat(listOf(value)).reverse()) {
    const outer = fieldsOf(item);
    const own = fieldsOf(outer.kwargs ?? outer.data ?? item);
    const name =
      nameIn(own) ?? nameIn(fieldsOf(own.response_metadata ?? own.response ?? own.message));
    if (name) return name;
  }
  return undefined;
}
