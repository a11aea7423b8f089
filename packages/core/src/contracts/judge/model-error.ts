export type ModelErrorCode =
  /** HTTP 429. Retried. */
  | "rate-limited"
  /** HTTP 408, 409 or 5xx, a lost connection, or a reply that is not the provider's. Retried. */
  | "unavailable"
  /** The key is missing or refused, or its account may not be used. Pauses the model. */
  | "auth"
  /** The account has no credit left. Pauses the model. */
  | "quota"
  /** The provider does not know the model. Pauses the model. */
  | "model-not-found"
  /** The prompt does not fit the model's context. */
  | "prompt-too-long"
  /** The provider refused this request for another reason. */
  | "bad-request";

const BRAND = Symbol.for("spotcheck.model-error");

/** A model call that gave no reply. The message names the fix, and holds no key or prompt. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly code: ModelErrorCode;
  /** Whether the same request may succeed later with no change on your side. */
  readonly retryable: boolean;
  /** How long the provider asked to wait. */
  readonly retryAfterMs: number | undefined;

  constructor(
    code: ModelErrorCode,
    message: string,
    options: { retryAfterMs?: number | undefined } = {},
  ) {
    super(message);
    this.code = code;
    this.retryable = code === "rate-limited" || code === "unavailable";
    this.retryAfterMs = options.retryAfterMs;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Branded, so that `instanceof` also holds when two copies of this package are installed. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}
