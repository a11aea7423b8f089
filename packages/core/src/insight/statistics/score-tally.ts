import type { Interval } from "../../contracts/summary.js";
import { addValue, meanInterval, noMoments } from "./moments.js";

/** A score from 0 to 100, with what decides its weight and its independence. */
export interface Observation {
  readonly score: number;
  readonly inclusionProbability: number;
  readonly tenantId: string;
  readonly conversationId?: string | undefined;
}

/** A mean with its 95% interval. */
export interface Estimate {
  readonly mean: number;
  readonly interval: Interval;
}

export function weightOf({ inclusionProbability }: { inclusionProbability: number }): number {
  return inclusionProbability > 0 ? 1 / inclusionProbability : 1;
}

/** Drops the noise of summing, by which twenty scores of 60 could average just below 60. */
export function tidy(value: number): number {
  return Math.round(value * 1e9) / 1e9;
}

/** The weighted mean of a stream of scores. Memory grows with conversations, not with scores. */
export class ScoreTally {
  count = 0;
  readonly #runs = noMoments();
  readonly #runsWithoutConversation = noMoments();
  readonly #conversations = new Map<string, { w: number; wx: number }>();

  add(observation: Observation): void {
    const [x, w] = [observation.score / 100, weightOf(observation)];
    this.count++;
    addValue(this.#runs, x, w);
    if (observation.conversationId === undefined) {
      addValue(this.#runsWithoutConversation, x, w);
      return;
    }
    const key = `${observation.tenantId}\0${observation.conversationId}`;
    const sums = this.#conversations.get(key) ?? { w: 0, wx: 0 };
    this.#conversations.set(key, { w: sums.w + w, wx: sums.wx + w * x });
  }

  mean(): number | null {
    return this.count === 0 ? null : tidy((100 * this.#runs.wx) / this.#runs.w);
  }

  /** Its interval is the wider of two: with each run as a unit, and with each conversation. */
  estimate(): Estimate | null {
    const mean = this.mean();
    if (mean === null) return null;
    const byRun = meanInterval(this.#runs);
    const units = { ...this.#runsWithoutConversation };
    for (const { w, wx } of this.#conversations.values()) addValue(units, wx / w, w);
    const byConversation = this.#conversations.size > 0 ? meanInterval(units) : byRun;
    const low = tidy(100 * Math.min(byRun.low, byConversation.low));
    const high = tidy(100 * Math.max(byRun.high, byConversation.high));
    return { mean, interval: { low, high } };
  }
}
