import { isRecord } from "../../contracts/json.js";
import type { Failure } from "./failure.js";

function fields(value: unknown): Record<string, unknown> {
  // Gemini puts its error in an array.
  const first: unknown = Array.isArray(value) ? value[0] : value;
  return isRecord(first) ? first : {};
}

function firstText(...values: unknown[]): string | undefined {
  return values.find((value) => typeof value === "string");
}

/** Fills a failure in from its `body`, with the most exact name that the provider gives. */
export function withBodyRead({ body, ...failure }: Failure): Failure {
  const outer = fields(body);
  const error = isRecord(outer.error) ? outer.error : outer;
  const details = fields(error.details);
  const metadata = fields(error.metadata);
  const code = firstText(
    error.type === "insufficient_quota" && error.type,
    details.error_code,
    details.reason,
    "flagged_input" in metadata && "content_filter",
    metadata.error_type,
    error.code,
    error.type,
    error.status,
  );
  return {
    // A gateway that has already sent status 200 puts the real one in the body.
    status: failure.status ?? (typeof error.code === "number" ? error.code : undefined),
    headers: failure.headers,
    code: failure.code ?? code,
    message: failure.message ?? firstText(error.message, error.error, body),
  };
}
