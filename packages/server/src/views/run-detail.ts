import {
  type Label,
  type RecordedRun,
  type RunKey,
  SpotcheckError,
  type StoredResult,
  type TestSetEntry,
} from "@spotcheck/core";
import { HttpError } from "../http-error.js";
import type { View } from "./view.js";

const MAX_RESULTS = 1000;

/** Everything that is known of one run. */
export interface RunDetail extends RunKey {
  /** Null once the transcript is pruned. */
  readonly run: RecordedRun | null;
  /** The latest first, superseded ones included. */
  readonly results: readonly StoredResult[];
  readonly threshold: number;
  /** Null if the store lacks the review capability, as is `testSets`. */
  readonly labels: readonly Label[] | null;
  readonly testSets: readonly TestSetEntry[] | null;
}

/** Gives null where the store lacks the capability. */
export function ifSupported<Value>(reading: Promise<Value>): Promise<Value | null> {
  return reading.catch((error: unknown) => {
    if (error instanceof SpotcheckError && error.code === "unsupported") return null;
    throw error;
  });
}

export async function readRunDetail(view: View, key: RunKey): Promise<RunDetail> {
  const [run = null, { items: results }, labels, testSets] = await Promise.all([
    view.getRun(key),
    view.results({ ...key, includeSuperseded: true, limit: MAX_RESULTS }),
    ifSupported(view.labels(key)),
    ifSupported(view.testSetEntries(key)),
  ]);
  const agentName = (run ?? results[0])?.agentName;
  if (agentName === undefined) {
    throw new HttpError(
      "not-found",
      `The tenant ${JSON.stringify(key.tenantId)} has no run ${JSON.stringify(key.runId)}. It was not sampled, or has been erased.`,
    );
  }
  const threshold = view.thresholdOf({ tenantId: key.tenantId, agentName });
  return { ...key, run, results, threshold, labels, testSets };
}
