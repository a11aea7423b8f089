import { isDeepStrictEqual } from "node:util";
import {
  createSpotcheck,
  type RecordedRun,
  type Run,
  type RunKey,
  type Spotcheck,
  type SpotcheckConfig,
} from "@spotcheck/core";
import { counted } from "../output/format.js";
import { keyOf, keyText } from "../run-key.js";
import { decideGate, type Gate, type GateRule } from "./gate.js";
import { Tally } from "./tally.js";

const CONTENT = [
  "inputs",
  "followUp",
  "tools",
  "context",
  "reference",
  "usage",
  "durationMs",
] as const;

/** Gives a run as it would be stored, after normalising and redaction. */
function recorder({ redact }: SpotcheckConfig): (run: Run) => Promise<RecordedRun | undefined> {
  let recorded: RecordedRun | undefined;
  const spotcheck = createSpotcheck({
    redact,
    worker: false,
    judges: [
      {
        name: "record",
        evaluate(_inputs, { run }) {
          recorded = run;
          return { skip: "" };
        },
      },
    ],
  });
  return async (run) => {
    recorded = undefined;
    await spotcheck.evaluate(run);
    return recorded;
  };
}

/**
 * The scores that `--fail-under` goes by: those of every run in the input. A duplicate counts with
 * its stored scores, so that a second invocation decides as the first did, but only if they are
 * of the same content and the same judge version.
 */
export class GateScores {
  readonly #spotcheck: Spotcheck;
  readonly #versions: ReadonlyMap<string, string>;
  readonly #record: ReturnType<typeof recorder>;
  readonly #runs = new Map<string, RunKey>();
  #changed = 0;

  constructor(spotcheck: Spotcheck, config: SpotcheckConfig) {
    this.#spotcheck = spotcheck;
    this.#versions = new Map(config.judges?.map(({ name, version = "1" }) => [name, version]));
    this.#record = recorder(config);
  }

  async add(run: Run, status: "admitted" | "duplicate"): Promise<void> {
    const key = keyOf(run);
    if (status === "admitted" || (await this.#matchesStored(run)))
      this.#runs.set(keyText(key), key);
    else this.#changed++;
  }

  async decide(rule: GateRule): Promise<Gate> {
    const tally = new Tally([...this.#versions.keys()]);
    let unjudged = 0;
    for (const run of this.#runs.values()) {
      const { items } = await this.#spotcheck.results(run);
      const current = items.filter(({ judge, version }) => this.#versions.get(judge) === version);
      for (const result of current) tally.add(result);
      if (current.length < this.#versions.size) unjudged++;
    }
    const gaps = [];
    if (this.#changed > 0) {
      gaps.push(
        `The store has other content under the id of ${counted(this.#changed, "run")}, or no longer has the transcript. Use new ids, or --db :memory:.`,
      );
    }
    if (unjudged > 0) {
      gaps.push(
        `The current judges have no result for ${counted(unjudged, "run")}. Use \`spotcheck rejudge\`, or --db :memory:.`,
      );
    }
    return decideGate(tally.judges, rule, gaps);
  }

  async #matchesStored(run: Run): Promise<boolean> {
    const stored = await this.#spotcheck.getRun(keyOf(run));
    const fresh = await this.#record(run);
    return !!stored && CONTENT.every((field) => isDeepStrictEqual(stored[field], fresh?.[field]));
  }
}
