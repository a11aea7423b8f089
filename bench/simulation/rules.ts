import { parseOptions } from "../../packages/core/dist/index.js";
import { NO_SUBJECT } from "../../packages/core/dist/insight/alerts/monitor.js";
import * as lowScore from "../../packages/core/dist/insight/alerts/quality/low-score.js";
import * as regression from "../../packages/core/dist/insight/alerts/quality/regression.js";

// The long runs take tens of millions of scores, so they call the rules without a store.

export const SCORES_PER_HOUR = 100;

/** Takes the next score, and says whether it sets off an alert. */
export type Detector = (score: number) => boolean;

/** `low-score` by either rule, with default options, over a window of the last hour's scores. */
export function lowScoreDetector(lowScoreRule: "mean" | "evidence"): Detector {
  const rule = lowScore.lowScoreRule(parseOptions({ lowScoreRule }), NO_SUBJECT);
  const totals = [0];
  let state = lowScore.NO_LOW_SCORE;
  let firing = false;

  function latest(count: number): { scored: number; mean: number } {
    const scored = Math.min(count, SCORES_PER_HOUR, totals.length - 1);
    return { scored, mean: ((totals.at(-1) ?? 0) - (totals.at(-1 - scored) ?? 0)) / scored };
  }

  return (score) => {
    totals.push((totals.at(-1) ?? 0) + score);
    state = lowScore.addScore(state, score, rule);
    const reading = { all: latest(Infinity), newest: latest(state.counted), recent: [] };
    const next = lowScore.decide(state, firing, reading, rule, 0);
    state = next.state;
    if (next.change) firing = next.change === "firing";
    return next.change === "firing";
  };
}

export function regressionDetector(): Detector {
  let state = regression.NO_BASELINE;
  return (score) => {
    const next = regression.stepRegression(state, score, regression.DEFAULT_REGRESSION_LIMIT);
    state = next.state;
    return next.change?.to === "firing";
  };
}

/** A CUSUM test that is told both pass rates, with the regression alert's limit. */
export function oracle(beforePercent: number, afterPercent: number): Detector {
  const onPass = Math.log(afterPercent / beforePercent);
  const onFail = Math.log((100 - afterPercent) / (100 - beforePercent));
  let logRatio = 0;
  return (score) => {
    logRatio = Math.max(0, logRatio + (score === 100 ? onPass : onFail));
    if (logRatio < Math.log(regression.DEFAULT_REGRESSION_LIMIT)) return false;
    logRatio = 0;
    return true;
  };
}
