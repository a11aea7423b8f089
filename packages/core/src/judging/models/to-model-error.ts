import type { ModelRequest } from "../../contracts/judge/model.js";
import { ModelError, type ModelErrorCode } from "../../contracts/judge/model-error.js";
import { errorCodeOf, type Failure, isWrongKey, retryAfterMs } from "./failure.js";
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
  /** Absent for a batch. With no prompt to look for in them, the provider's words are left out. */
  request: ModelRequest | undefined;
  secrets: readonly string[];
  fixes: Fixes | undefined;
}

/** It keeps no `cause`, because an SDK's error holds the request. */
export function toModelError(failure: Failure, call: FailedCall): ModelError {
  const code = errorCodeOf(failure);
  const [problem, fix] = WORDING[code];
  const sent = call.request ? `${call.request.system}\n${call.request.prompt}` : "";
  const clean = (text = ""): string => scrub(text, sent, call.secrets);
  const facts = [failure.status && `HTTP ${failure.status}`, clean(failure.code)].filter(Boolean);
  // A wrong key is quoted, in ways that cannot all be recognised.
  const words = isWrongKey(failure) || !call.request ? "" : clean(failure.message);
  const sentences = [
    `${call.name} ${problem}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}.`,
    call.fixes?.[code] ?? fix,
    words && `Cause: ${words}`,
  ];
  return new ModelError(code, sentences.filter(Boolean).join(" "), {
    retryAfterMs: retryAfterMs(failure, Date.now()),
  });
}
