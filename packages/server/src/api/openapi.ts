import { z } from "zod";
import type { Route } from "./route.js";
import * as output from "./schemas/outputs.js";

const NAMED: Record<string, z.ZodType> = {
  Alert: output.alert,
  Calibration: output.calibration,
  Decision: output.decision,
  Error: output.error,
  Label: output.label,
  Message: output.message,
  Result: output.result,
  SummaryRow: output.summaryRow,
  TestSetEntry: output.testSetEntry,
};

const uri = (id: string): string => `#/components/schemas/${id}`;
const json = (id: string): object => ({ "application/json": { schema: { $ref: uri(id) } } });
const failure = { description: "A refusal or a fault.", content: json("Error") };

function schemaName({ id }: Route, suffix: "Request" | "Response"): string {
  return `${id.charAt(0).toUpperCase()}${id.slice(1)}${suffix}`;
}

function schemas(routes: readonly Route[]): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED)) registry.add(schema, { id });
  for (const route of routes) {
    // A copy, because a schema has one name, and this one may have another already.
    registry.add(route.output.clone(), { id: schemaName(route, "Response") });
    if (route.method === "POST") registry.add(route.input, { id: schemaName(route, "Request") });
  }
  // As input, objects are left open, so that a new field in a reply breaks no generated client.
  const converted = z.toJSONSchema(registry, { io: "input", uri }).schemas;
  return Object.fromEntries(
    Object.entries(converted).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  );
}

function parameters(query: z.ZodType): object[] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: "input" });
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

function operation(route: Route): object {
  const ok = { description: "Done.", content: json(schemaName(route, "Response")) };
  return {
    operationId: route.id,
    summary: route.summary,
    ...(route.method === "GET"
      ? { parameters: parameters(route.input) }
      : { requestBody: { required: true, content: json(schemaName(route, "Request")) } }),
    responses: { 200: ok, default: failure },
  };
}

/** A GET that is not in the table of routes, since it takes nothing and gives no typed data. */
function plain(operationId: string, summary: string, type: string, more?: object): object {
  const responses = { 200: { description: "Done.", content: { [type]: {} } }, default: failure };
  return { get: { operationId, summary, responses, ...more } };
}

export function openApiDocument(routes: readonly Route[]): object {
  const open = { security: [] };
  const paths: Record<string, object> = {
    "/health": plain("getHealth", "Whether the store answers", "application/json", open),
    "/metrics": plain("getMetrics", "Prometheus metrics", "text/plain"),
    "/api/openapi.json": plain("getOpenApi", "This document", "application/json", open),
  };
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "Spotcheck", version: "1" },
    // Relative to this document, so it is right wherever the app is mounted.
    servers: [{ url: ".." }],
    security: [{ token: [] }, {}],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: schemas(routes),
    },
  };
}
