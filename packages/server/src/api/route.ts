import type { z } from "zod";
import type { View } from "../views/view.js";

/** One operation of the API. The router and the OpenAPI document are both made from these. */
export interface Route<Input = unknown, Output = unknown> {
  /** The operation's id, which generated clients use as a method name. */
  readonly id: string;
  readonly method: "GET" | "POST";
  readonly path: `/api/${string}`;
  readonly summary: string;
  /** The query string of a GET, or the JSON body of a POST. */
  readonly input: z.ZodType<Input>;
  readonly output: z.ZodType<Output>;
  handle(view: View, input: Input): Promise<NoInfer<Output>>;
}

/** Checks a handler against its schemas at compile time. */
export function route<Input, Output>(definition: Route<Input, Output>): Route {
  return definition;
}
