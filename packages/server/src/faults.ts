import { type Spotcheck, SpotcheckError } from "@spotcheck/core";
import { HttpError, refusalOf, storeUnavailable } from "./http-error.js";

const LOG_INTERVAL_MS = 60_000;

/** Turns what goes wrong behind a request into a reply and a line in the log. */
export class Faults {
  readonly #spotcheck: Spotcheck;
  readonly #loggedAt = new Map<string, number>();

  constructor(spotcheck: Spotcheck) {
    this.#spotcheck = spotcheck;
  }

  /** Makes the cheapest read there is. Resolves to the refusal to give if that fails. */
  async checkStore(): Promise<HttpError | undefined> {
    try {
      await this.#spotcheck.results({ limit: 1 });
      return undefined;
    } catch (thrown) {
      return this.#logged(storeUnavailable(), thrown);
    }
  }

  async explain(thrown: unknown): Promise<HttpError> {
    const refusal = refusalOf(thrown);
    if (refusal) return refusal;
    if (thrown instanceof SpotcheckError && thrown.code.startsWith("store-")) {
      return this.#logged(storeUnavailable(), thrown);
    }
    // A custom store may throw anything, so only asking it tells an outage from a bug.
    const bug = new HttpError("internal", "The request failed. The server's log has the cause.");
    return (await this.checkStore()) ?? this.#logged(bug, thrown);
  }

  #logged(reply: HttpError, thrown: unknown): HttpError {
    if (Date.now() - (this.#loggedAt.get(reply.code) ?? 0) >= LOG_INTERVAL_MS) {
      this.#loggedAt.set(reply.code, Date.now());
      console.error(`[spotcheck] A request failed (${reply.code}): ${describe(thrown)}`);
    }
    return reply;
  }
}

/** Anyone else's message may quote a key or a transcript, so only its kind and place are told. */
function describe(thrown: unknown): string {
  if (thrown instanceof SpotcheckError) return thrown.message;
  if (!(thrown instanceof Error)) return `a ${typeof thrown} was thrown`;
  const frames = (thrown.stack ?? "").replace(thrown.message, "").split("\n").slice(1);
  return [thrown.name, ...frames].join("\n");
}
