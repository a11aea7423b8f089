import { failureOf, type Span } from "../spans/span.js";
import { callIdOf } from "../spans/tool-results.js";

const MAX_TRACES = 1000;
const MAX_CALLS_A_TRACE = 100;

/** Tool calls that failed outside any run. A hand-written loop's last prompt has their results. */
export class FailedCalls {
  /** The trace that has gone longest without a failure comes first. */
  readonly #byTrace = new Map<string, string[]>();

  note(tool: Span): void {
    if (failureOf(tool) === undefined) return;
    const ids = [...this.of(tool.traceId), callIdOf(tool)].slice(-MAX_CALLS_A_TRACE);
    this.#byTrace.delete(tool.traceId);
    this.#byTrace.set(tool.traceId, ids);
    const [oldest = ""] = this.#byTrace.keys();
    if (this.#byTrace.size > MAX_TRACES) this.#byTrace.delete(oldest);
  }

  of(traceId: string): readonly string[] {
    return this.#byTrace.get(traceId) ?? [];
  }
}
