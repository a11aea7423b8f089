import { SpotcheckError } from "@spotcheck/core";

/** Classes of SQLSTATE whose messages are about the server, and never quote a value. */
const SAFE_TO_QUOTE = /^(08|25|28|3D|3F|40|42|53|54|55|57|58)/;

/** It keeps no `cause`: the driver's errors can hold the connection string, or a whole row. */
export function explainError(error: unknown): SpotcheckError {
  if (error instanceof SpotcheckError) return error;
  const { code, message, severity } = error as Record<string, string | undefined>;
  if (code === "ERR_INVALID_URL" || error instanceof URIError) {
    return new SpotcheckError(
      "invalid-config",
      "The PostgreSQL connection string is not a valid URL. Percent-encode its password.",
    );
  }
  let problem = code && code !== "ERR_ASSERTION" ? `the connection failed (${code})` : message;
  if (severity && code) {
    problem = `${SAFE_TO_QUOTE.test(code) ? message : "a statement failed"} (SQLSTATE ${code})`;
  }
  return new SpotcheckError("store-unavailable", `Cannot use PostgreSQL: ${problem}.`);
}
