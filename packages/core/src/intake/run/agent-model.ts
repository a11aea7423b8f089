import type { Json } from "../../contracts/json.js";
import { fieldsOf, firstText, listOf } from "../parts/fields.js";

/** The model that a response names, in any provider's or framework's way. Of several, the last. */
export function modelIn(response: Json | undefined): string | undefined {
  const { messages } = fieldsOf(response);
  for (const item of [...listOf(response), ...listOf(messages)].reverse()) {
    const outer = fieldsOf(item);
    const own = fieldsOf(outer.kwargs ?? outer.data ?? item);
    const meta = fieldsOf(own.response_metadata ?? own.response ?? own.message);
    const name = firstText(
      ...[own, meta].flatMap((at) => [
        at.model,
        at.modelId,
        at.modelVersion,
        at.model_version,
        at.model_name,
      ]),
    );
    if (name) return name;
  }
  return undefined;
}
