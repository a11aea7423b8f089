import { z } from "zod";

const snakeCase = (key: string): string => key.replace(/[A-Z]/g, "_$&").toLowerCase();

/** Gives an object with these fields in camel case, or the reason that it cannot. */
export function camelCaser(
  names: readonly string[],
): (sent: object) => Record<string, unknown> | string {
  const fromSnakeCase = new Map(names.map((name) => [snakeCase(name), name]));
  return (sent) => {
    const fields = new Map<string, unknown>();
    for (const [key, value] of Object.entries(sent)) {
      const field = fromSnakeCase.get(key) ?? key;
      const other = fields.get(field) ?? value;
      if (other !== (value ?? other))
        return `${field} and ${snakeCase(field)} differ. Send only one.`;
      fields.set(field, other);
    }
    return Object.fromEntries(fields);
  };
}

/** A body as agents in other languages send it: perhaps in snake case, with null for what is not set. */
export function inEitherCase<Schema extends z.ZodObject>(
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  const inCamelCase = camelCaser(Object.keys(schema.shape));
  return z.preprocess((sent, context) => {
    if (typeof sent !== "object" || sent === null || Array.isArray(sent)) return sent;
    const fields = inCamelCase(sent);
    if (typeof fields !== "string") {
      return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
    }
    context.addIssue(fields);
    return z.NEVER;
  }, schema);
}
