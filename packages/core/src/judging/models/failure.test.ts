import { expect, it } from "vitest";
import { errorCodeOf, retryAfterMs } from "./failure.js";

it.each([
  [{ status: 429, code: "insufficient_quota" }, "quota"],
  [{ status: 400, message: "Your credit balance is too low to access the API." }, "quota"],
  [{ status: 400, code: "model_not_found" }, "model-not-found"],
  [{ status: 400, code: "context_length_exceeded" }, "prompt-too-long"],
  [{ status: 400, message: "prompt is too long: 210000 tokens > 200000" }, "prompt-too-long"],
  [{ status: 400, message: "the input length exceeds the context length" }, "prompt-too-long"],
  [{ status: 500, message: "Failed on: what is my credit balance?" }, "unavailable"],
  [{ status: 400, code: "organization_on_hold" }, "auth"],
  [{ status: 400, code: "cmek_key_disabled" }, "auth"],
  [{ status: 400, message: "API key not valid. Please pass a valid API key." }, "auth"],
  [{ status: 400, message: "Cannot parse: API key not valid" }, "bad-request"],
  [{ status: 400, code: "model_decommissioned" }, "model-not-found"],
  [{ status: 409 }, "unavailable"],
  [{ status: 422 }, "bad-request"],
  [{ code: "rate_limit_exceeded" }, "rate-limited"],
  [{ code: "ECONNRESET" }, "unavailable"],
])("takes %j as %s", (failure, kind) => {
  expect(errorCodeOf(failure)).toBe(kind);
});

it.each([
  [{ "retry-after-ms": "250", "retry-after": "1" }, 250],
  [{ "Retry-After": "1.5" }, 1500],
  [{ "retry-after": "Thu, 01 Jan 1970 00:01:00 GMT" }, 50_000],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:01 GMT" }, 0],
  [{ "retry-after": "-5" }, undefined],
  [{ "retry-after": "soon" }, undefined],
  [{}, undefined],
])("reads %j as a wait of %s ms", (headers, ms) => {
  expect(retryAfterMs({ headers }, 10_000)).toBe(ms);
});
