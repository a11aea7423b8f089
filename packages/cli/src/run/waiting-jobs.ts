import type { RunKey, Spotcheck, SpotcheckConfig } from "@spotcheck/core";
import { counted } from "../output/format.js";
import { keyText } from "../run-key.js";
import { readerOf, withInstance } from "../setup/instance.js";
import { usesModel } from "../setup/judges.js";
import { UsageError } from "../usage-error.js";

/**
 * The model judges' jobs that a store held before `run` began. A worker cannot choose its jobs, so
 * `run` may judge only if they all belong to its own input, as after an interruption.
 */
export class WaitingJobs {
  readonly #byJudge: ReadonlyMap<string, number>;
  readonly #duplicates = new Map<string, RunKey>();

  private constructor(byJudge: ReadonlyMap<string, number>) {
    this.#byJudge = byJudge;
  }

  /** Undefined if there are none. */
  static async find(config: SpotcheckConfig): Promise<WaitingJobs | undefined> {
    const paid = (config.judges ?? [])
      .filter((judge) => usesModel([judge]))
      .map(({ name }) => name);
    if (paid.length === 0) return undefined;
    const { queue } = await withInstance(readerOf(config), (reader) => reader.status());
    const rows = queue.filter(({ judge }) => paid.includes(judge));
    if (rows.length === 0) return undefined;
    return new WaitingJobs(
      new Map(rows.map((row) => [row.judge, row.due + row.leased + row.delayed + row.held])),
    );
  }

  noteDuplicate(run: RunKey): void {
    this.#duplicates.set(keyText(run), run);
  }

  /** For when the whole input has been read. */
  async refuseOthers(spotcheck: Spotcheck): Promise<void> {
    for (const [judge, waiting] of this.#byJudge) {
      let others = waiting;
      for (const run of this.#duplicates.values()) {
        if (others === 0) break;
        if ((await spotcheck.results({ ...run, judge, limit: 1 })).items.length === 0) others--;
      }
      if (others === 0) continue;
      throw new UsageError(
        `The store has ${counted(others, "job")} for ${judge} that this input does not account for, and judging would pay for those too. ` +
          "This input's runs are queued, and no model was called. Use another --db, or `spotcheck worker` to judge everything.",
      );
    }
  }
}
