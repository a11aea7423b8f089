import type { ModelRequest } from "../../contracts/judge/model.js";
import { ModelError, type ModelErrorCode } from "../../contracts/judge/model-error.js";
import { errorCodeOf, type Failure, retryAfterMs } from "./failure.js";
import { scrub } from "./scrub.js";

/** What to tell the user to do, for each error code. */
export type Fixes = Partial<Record<ModelErrorCode, string>>;

const WORDING: Record<ModelErrorCode, [problem: string, fix: string]> = {
  "rate-limited": ["is rate-limited", ""],
  unavailable: ["is unavailable", ""],
  auth: ["refused the key", "Check the key, and that it may use this model."],
  quota: ["has no quota left", "Add credit, or raise the account's spending limit."],
  "model-not-found": ["was not found", "Check the model's name and the base URL."],
  "prompt-too-long": [
    "cannot take a prompt this long",
    "Lower maxPromptChars, or use a model with a larger context.",
  ],
  "bad-request": ["refused the request", "Check the model's settings."],
};

interface FailedCall {
  name: string;
  request: ModelRequest;
  secrets: readonly string[];
  fixes: Fixes | undefined;
}

/** It keeps no `cause`, because an SDK's error holds the request. */
export function toModelError(failure: Failure, call: FailedCall): ModelError {
  const code = errorCodeOf(failure);
  const [problem, fix] = WORDING[code];
  const clean = (text = ""): string =>
    scrub(text, `${call.request.system}\n${call.request.prompt}`, call.secrets);
  const facts = [failure.status && `HTTP ${failure.status}`, clean(failure.code)].filter(Boolean);
  // A 401 quotes the key, in ways that cannot all be recognised.
  const words = failure.status === 401 ? "" : clean(failure.message);
  const sentences = [
    `${call.name} ${problem}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}.`,
    call.fixes?.[code] ?? fix,
    words && `Cause: ${words}`,
  ];
  return new ModelError(code, sentences.filter(Boolean).join(" "), {
    retryAfterMs: retryAfterMs(failure, Date.now()),
  });
}
