import type { Json, JsonObject } from "@spotcheck/core";

/** Strict mode refuses a schema with optional or extra fields, so those are asked for without it. */
export function schemaFormat(schema: JsonObject): {
  name: string;
  schema: JsonObject;
  strict: boolean;
} {
  return { name: "reply", schema, strict: isClosed(schema) };
}

function isClosed(node: Json | undefined): boolean {
  if (typeof node !== "object" || node === null) return true;
  const { type, properties, required, additionalProperties } = node as JsonObject;
  if ([type].flat().includes("object")) {
    const names = Array.isArray(required) ? required : [];
    const hasOptional = Object.keys(properties ?? {}).some((name) => !names.includes(name));
    if (hasOptional || additionalProperties !== false) return false;
  }
  return Object.values(node).every(isClosed);
}
