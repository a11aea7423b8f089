import { SpotcheckError } from "@spotcheck/core";
import { type TracedRun, type TraceReader, traceReader } from "@spotcheck/otel/traces";
import { warn } from "../../output/print.js";
import type { Entry } from "../read-runs.js";
import type { RecordOptions } from "../record-to-run.js";

/** Gathers spans into runs. A trace may be spread over records, and over files. */
export class TraceEntries {
  readonly #reader: TraceReader;
  readonly #tenant: string | undefined;
  #exports = 0;
  #entries = 0;

  constructor({ agent, tenant }: RecordOptions) {
    this.#reader = traceReader({ agentName: agent });
    this.#tenant = tenant;
  }

  *add(traceExport: unknown, place: string): Generator<Entry> {
    try {
      const released = this.#reader.add(traceExport);
      this.#exports++;
      for (const traced of released) yield this.#entryOf(traced);
    } catch (error) {
      if (!(error instanceof SpotcheckError)) throw error;
      yield { place, bytes: 0, problem: error.message };
    }
  }

  *end(hadBadRecords: boolean): Generator<Entry> {
    if (this.#exports > 0 && hadBadRecords) {
      warn("If a bad record held spans, their trace is judged without them.");
    }
    for (const traced of this.#reader.end()) yield this.#entryOf(traced);
    if (this.#exports > 0 && this.#entries === 0) {
      warn(
        "The traces hold no finished agent or model span, in the GenAI or OpenInference conventions.",
      );
    }
  }

  #entryOf(traced: TracedRun): Entry {
    this.#entries++;
    if (!traced.run) return { place: `traced run ${traced.id}`, bytes: 0, problem: traced.reason };
    const run = { ...traced.run, tenantId: traced.run.tenantId ?? this.#tenant };
    const bytes = JSON.stringify(run).length;
    return { place: `traced run ${run.id}`, bytes, run, format: "the spans of a trace" };
  }
}
