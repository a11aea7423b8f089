import type { ModelErrorCode } from "../../contracts/judge/model-error.js";

/** What is known about a model call that gave no reply. */
export interface Failure {
  /** The HTTP status. Absent when the server was not reached. */
  readonly status?: number | undefined;
  /** The response's headers, for Retry-After. */
  readonly headers?: Headers | Readonly<Record<string, string>> | undefined;
  /** The provider's or the system's name for the error, such as `"insufficient_quota"`. */
  readonly code?: string | undefined;
  /** The provider's own words. Keys and quotes of the prompt are removed before they are shown. */
  readonly message?: string | undefined;
}

const QUOTA_CODE = /insufficient_quota|spend_limit|billing/;
const QUOTA_WORDS = /credit balance|specified (?:\w+ )?API usage limits/i;
const TOO_LONG =
  /context[_ ](?:length|window|size|limit)|(?:prompt|input) is too long|maximum number of tokens/i;

/** Providers disagree on statuses: a spent quota comes as 400, 402 or 429, a wrong model as 400. */
export function errorCodeOf({ status, code = "", message = "" }: Failure): ModelErrorCode {
  if (status === 402 || QUOTA_CODE.test(code)) return "quota";
  if (status === 404 || code === "model_not_found") return "model-not-found";
  if (status === 401 || status === 403) return "auth";
  if (status === 413 || TOO_LONG.test(code)) return "prompt-too-long";
  if (status === 429 || code === "rate_limit_exceeded") return "rate-limited";
  if (status === undefined || status === 408 || status === 409 || status >= 500) {
    return "unavailable";
  }
  // Words count only here, since a server that echoes the prompt may hold any of them.
  if (QUOTA_WORDS.test(message)) return "quota";
  return TOO_LONG.test(message) ? "prompt-too-long" : "bad-request";
}

/** The wait that the provider asked for, in milliseconds, in seconds or as a date. */
export function retryAfterMs({ headers }: Failure, nowMs: number): number | undefined {
  const all = new Headers(headers);
  const standard = all.get("retry-after") || "none";
  return [
    Number(all.get("retry-after-ms") || "none"),
    Number(standard) * 1000,
    standard.endsWith("GMT") ? Math.max(0, Date.parse(standard) - nowMs) : Number.NaN,
  ].find((ms) => Number.isFinite(ms) && ms >= 0);
}
