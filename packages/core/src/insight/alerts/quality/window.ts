import { type Selection, scanResults } from "../../results/query.js";
import { ScoreTally } from "../../statistics/score-tally.js";
import type { Check, Subject } from "../monitor.js";
import { RECENT_SCORES } from "./fall.js";

/** A window of up to this many scores is cheap enough to read at every sweep. */
export const SMALL_WINDOW = 200;

export interface Level {
  readonly scored: number;
  /** Null with no scores. */
  readonly mean: number | null;
}

export interface WindowReading {
  /** Every score in the window, exactly as `summary` reports it. */
  readonly all: Level;
  /** The newest of them, leaving out re-judged ones. */
  readonly newest: Level;
  /** The last few of those, oldest first. */
  readonly recent: readonly number[];
}

export function windowOf(series: Subject, { now, options }: Check): Selection {
  return {
    tenantId: series.tenantId ?? undefined,
    agentName: series.agentName ?? undefined,
    judge: series.judge ?? undefined,
    version: series.version ?? undefined,
    status: "scored",
    origin: "sample",
    from: now - options.evaluationWindow,
  };
}

export async function readWindow(
  series: Subject,
  newestCount: number,
  check: Check,
): Promise<WindowReading> {
  const [all, newest] = [new ScoreTally(), new ScoreTally()];
  const recent: number[] = [];
  for await (const results of scanResults(check.store, windowOf(series, check))) {
    for (const result of results) {
      if (result.status !== "scored") continue;
      all.add(result);
      if (result.rejudged || newest.count >= newestCount) continue;
      newest.add(result);
      if (recent.length < RECENT_SCORES) recent.push(result.score);
    }
  }
  return {
    all: { scored: all.count, mean: all.mean() },
    newest: { scored: newest.count, mean: newest.mean() },
    recent: recent.reverse(),
  };
}
