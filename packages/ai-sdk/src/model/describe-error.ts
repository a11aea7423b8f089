import type { Failure } from "@spotcheck/core/adapter";
import { APICallError, NoSuchModelError } from "ai";

/** Gemini answers a wrong key with HTTP 400. */
const BAD_KEY = /^API key (not valid|expired)/;

interface ErrorBody {
  error?: { code?: unknown; type?: unknown; status?: unknown };
}

function codeOf(body: string | undefined): string | undefined {
  try {
    const { code, type, status } = (JSON.parse(body ?? "") as ErrorBody).error ?? {};
    return [code, type, status].find((name) => typeof name === "string");
  } catch {
    return undefined;
  }
}

/** A model keeps its key to itself, so whatever looks like one is hidden. */
function withoutKeys(message: string): string {
  return message.replace(/[\w+-]+/g, (word) =>
    word.length >= 12 && /\d/.test(word) && /[A-Z]|^[\da-f-]+$/.test(word) ? "[hidden]" : word,
  );
}

/** What the error of any provider, or of the gateway in front of one, says about the call. */
export function describeError(error: unknown): Failure | undefined {
  if (NoSuchModelError.isInstance(error))
    return { code: "model_not_found", message: error.message };
  if (!(error instanceof Error)) return undefined;
  if (error.name.startsWith("GatewayAuthentication")) return { status: 401 };
  const call = [error, error.cause].find(APICallError.isInstance);
  if (!call?.statusCode) return undefined;
  // A reply that came with HTTP 200 and still failed is not the provider's.
  if (call.statusCode < 400) return { message: "Its reply could not be read. Check the base URL." };
  return {
    status: BAD_KEY.test(call.message) ? 401 : call.statusCode,
    headers: call.responseHeaders,
    code: codeOf(call.responseBody),
    message: withoutKeys(error.message),
  };
}
