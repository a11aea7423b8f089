import type { Label, TestSetEntry } from "../../contracts/store/capabilities.js";
import { CapSlots } from "./cap-slots.js";
import { CountTable } from "./count-table.js";
import { FeedbackTable } from "./feedback-table.js";
import { JobTable } from "./job-table.js";
import { ResultTable } from "./result-table.js";
import { ReviewTable } from "./review-table.js";
import { RunTable } from "./run-table.js";
import { StateTable } from "./state-table.js";

/** All that a memory store holds. */
export interface Tables {
  readonly runs: RunTable;
  readonly jobs: JobTable;
  readonly slots: CapSlots;
  readonly results: ResultTable;
  readonly state: StateTable;
  readonly counts: CountTable;
  readonly feedback: FeedbackTable;
  readonly labels: ReviewTable<Label>;
  readonly testSets: ReviewTable<TestSetEntry>;
}

export function emptyTables(maxRuns: number): Tables {
  const runs = new RunTable(maxRuns);
  return {
    runs,
    jobs: new JobTable(runs),
    slots: new CapSlots(),
    results: new ResultTable(),
    state: new StateTable(),
    counts: new CountTable(),
    feedback: new FeedbackTable(maxRuns),
    labels: new ReviewTable(maxRuns),
    testSets: new ReviewTable(maxRuns),
  };
}
