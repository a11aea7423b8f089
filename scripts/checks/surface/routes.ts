import type { createApp } from "../../../packages/server/dist/index.js";

interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
}

type Content = { content?: Record<string, { schema?: Schema }> };

interface Operation {
  operationId: string;
  parameters?: { name: string; required: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

/** A JSON Schema in the notation of TypeScript, which is far shorter. */
function typeOf(schema: Schema, indent = ""): string {
  const { $ref, items, properties, additionalProperties: values, required, allOf } = schema;
  const inner = (child: Schema): string => typeOf(child, indent);
  const choices = "const" in schema ? [schema.const] : schema.enum;
  const union = schema.anyOf ?? schema.oneOf;
  if ($ref) return $ref.replace(/^.*\//, "");
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (union) return union.map(inner).join(" | ");
  if (allOf) return allOf.map(inner).join(" & ");
  if (items) return `Array<${inner(items)}>`;
  if (properties) {
    const fields = Object.entries(properties).map(
      ([name, field]) =>
        `${indent}  ${name}${required?.includes(name) ? "" : "?"}: ${typeOf(field, `${indent}  `)}\n`,
    );
    return `{\n${fields.join("")}${indent}}`;
  }
  if (typeof values === "object") return `Record<string, ${inner(values)}>`;
  return [schema.type ?? "unknown"].flat().join(" | ");
}

function describeContent(label: string, { content = {} }: Content = {}): string[] {
  return Object.entries(content).map(
    ([type, { schema }]) => `  ${label} ${schema ? typeOf(schema) : type}`,
  );
}

function describeOperation(route: string, operation: Operation): string {
  const { operationId, parameters = [], requestBody, responses } = operation;
  return [
    `${route} (${operationId})`,
    ...parameters.map(
      ({ name, required, schema }) => `  query ${name}${required ? "" : "?"}: ${typeOf(schema)}`,
    ),
    ...describeContent("body", requestBody),
    ...Object.entries(responses).flatMap(([status, reply]) => describeContent(status, reply)),
  ].join("\n");
}

/** What the router has, then what its OpenAPI document says of each route and schema. */
export async function describeRoutes(app: ReturnType<typeof createApp>): Promise<string> {
  const document = await app.request("http://localhost/api/openapi.json");
  const { paths, components } = (await document.json()) as OpenApi;
  const routed = new Set(app.routes.map(({ method, path }) => `${method} ${path}`));
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) =>
      describeOperation(`${method.toUpperCase()} ${path}`, operation),
    ),
  );
  const schemas = Object.entries(components.schemas).map(
    ([name, schema]) => `${name} = ${typeOf(schema)}`,
  );
  return [[...routed].sort().join("\n"), ...operations.sort(), ...schemas.sort()].join("\n\n");
}
