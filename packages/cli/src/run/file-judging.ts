import { setTimeout as sleep } from "node:timers/promises";
import type { Spotcheck, SpotcheckConfig } from "@spotcheck/core";
import type { Entry } from "../input/read-runs.js";
import { keyOf } from "../run-key.js";
import type { GateScores } from "./gate-scores.js";
import { Intake } from "./intake.js";
import { OwnResults } from "./own-results.js";
import type { WaitingJobs } from "./waiting-jobs.js";

/** Reading stays at most about this many runs ahead of judging. */
const MAX_RUNS_AHEAD = 1000;
const STALL_MS = 100;

/** One invocation of `run`. Its figures can be read at any time. */
export class FileJudging {
  readonly intake: Intake;
  readonly results: OwnResults;
  /** Jobs that the last drain left waiting. */
  pending = 0;
  /** Whether the whole input has been read. */
  finished = false;
  readonly #spotcheck: Spotcheck;
  readonly #waiting: WaitingJobs | undefined;
  #stopped = false;

  constructor(
    spotcheck: Spotcheck,
    { judges = [] }: SpotcheckConfig,
    gate?: GateScores,
    waiting?: WaitingJobs,
  ) {
    this.#waiting = waiting;
    this.#spotcheck = spotcheck;
    this.results = new OwnResults(
      spotcheck,
      judges.map(({ name }) => name),
    );
    this.intake = new Intake(spotcheck, (run, status) => {
      this.results.follow(keyOf(run), status);
      if (status === "duplicate") waiting?.noteDuplicate(keyOf(run));
      return gate?.add(run, status);
    });
  }

  /** Ends early once jobs are held up, since more would only take cap slots and expire. */
  async judge(entries: AsyncIterable<Entry>): Promise<void> {
    for await (const entry of entries) {
      if (this.#stopped) return;
      await this.intake.add(entry);
      if (this.#waiting) continue;
      if (this.results.size >= MAX_RUNS_AHEAD && !(await this.#makeRoom())) return;
    }
    this.finished = true;
    await this.intake.settled();
    await this.#waiting?.refuseOthers(this.#spotcheck);
    await this.#catchUp();
  }

  stop(): void {
    this.#stopped = true;
  }

  /** A drain reads every alert's window, which grows with the file, so it is kept for a stall. */
  async #makeRoom(): Promise<boolean> {
    await this.intake.settled();
    while (this.results.size > MAX_RUNS_AHEAD / 2) {
      const before = this.results.size;
      await sleep(STALL_MS);
      if (this.results.size >= before) return this.#catchUp();
    }
    return true;
  }

  async #catchUp(): Promise<boolean> {
    await this.intake.settled();
    this.pending = (await this.#spotcheck.drain()).pending;
    return this.#stopped ? false : (await this.results.collect()) || this.pending === 0;
  }
}
