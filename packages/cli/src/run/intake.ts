import type { Decision, Run, Spotcheck } from "@spotcheck/core";
import type { Entry } from "../input/read-runs.js";
import { Problems } from "./problems.js";

const MAX_IN_FLIGHT = 256;
const MAX_IN_FLIGHT_BYTES = 4 * 2 ** 20;

/** What became of the records so far. */
export interface Counts {
  read: number;
  admitted: number;
  duplicate: number;
  notSampled: number;
  capped: number;
  invalid: number;
  filtered: number;
  dropped: number;
}

const COUNTERS: Record<Decision["status"], keyof Counts> = {
  admitted: "admitted",
  duplicate: "duplicate",
  "not-sampled": "notSampled",
  capped: "capped",
  invalid: "invalid",
  filtered: "filtered",
  disabled: "filtered",
  dropped: "dropped",
};

type Listener = (run: Run, status: "admitted" | "duplicate") => void | Promise<void>;

/** Submits records side by side, so that the store takes them in batches, within a bound. */
export class Intake {
  readonly counts: Counts = {
    read: 0,
    admitted: 0,
    duplicate: 0,
    notSampled: 0,
    capped: 0,
    invalid: 0,
    filtered: 0,
    dropped: 0,
  };
  /** The distinct reasons for which runs were filtered. */
  readonly filterReasons = new Set<string>();
  readonly #spotcheck: Spotcheck;
  readonly #onStored: Listener;
  readonly #problems = new Problems();
  #inFlight = 0;
  #inFlightBytes = 0;
  /** Decisions are counted in the order of the records, which keeps messages in that order. */
  #counted: Promise<void> = Promise.resolve();

  constructor(spotcheck: Spotcheck, onStored: Listener) {
    this.#spotcheck = spotcheck;
    this.#onStored = onStored;
  }

  /** Resolves when there is room for the next. */
  async add(entry: Entry): Promise<void> {
    const decision: Decision | Promise<Decision> =
      "run" in entry
        ? this.#spotcheck.submit(entry.run)
        : { status: "invalid", reason: entry.problem };
    this.#counted = Promise.all([decision, this.#counted]).then(([made]) =>
      this.#count(entry, made),
    );
    // A failure of the store is thrown by `settled`.
    this.#counted.catch(() => {});
    this.#inFlightBytes += entry.bytes;
    if (++this.#inFlight >= MAX_IN_FLIGHT || this.#inFlightBytes >= MAX_IN_FLIGHT_BYTES) {
      await this.settled();
    }
  }

  async settled(): Promise<void> {
    await this.#counted;
    this.#inFlight = this.#inFlightBytes = 0;
  }

  async #count(entry: Entry, { status, reason }: Decision): Promise<void> {
    const { counts } = this;
    counts.read++;
    counts[COUNTERS[status]]++;
    if (status === "filtered") this.filterReasons.add(reason);
    if (status === "invalid" || status === "dropped") this.#problems.report(entry.place, reason);
    if ("run" in entry && (status === "admitted" || status === "duplicate")) {
      await this.#onStored(entry.run, status);
    }
  }
}
