import type { Feedback, FeedbackQuery } from "../../contracts/store/feedback.js";
import { runKeyOf } from "../run-key.js";
import { firstOf } from "./first-of.js";
import { SortedList } from "./sorted-list.js";

type Place = NonNullable<FeedbackQuery["after"]>;

function latestFirst(a: Place, b: Place): number {
  return b.at - a.at || (runKeyOf(a) < runKeyOf(b) ? -1 : Number(runKeyOf(a) > runKeyOf(b)));
}

/** Feedback by run. Past `maxRuns`, the earliest goes. */
export class FeedbackTable {
  readonly byRun = new Map<string, Feedback>();
  readonly #byTime = new SortedList<Feedback, Place>(latestFirst);
  readonly #maxRuns: number;

  constructor(maxRuns: number) {
    this.#maxRuns = maxRuns;
  }

  put(given: Feedback): void {
    const feedback = Object.freeze({ ...given });
    this.delete(runKeyOf(feedback));
    this.byRun.set(runKeyOf(feedback), feedback);
    this.#byTime.add(feedback);
    const [earliest = ""] = this.byRun.keys();
    if (this.byRun.size > this.#maxRuns) this.delete(earliest);
  }

  list({ tenantId, from = -Infinity, to = Infinity, after, limit }: FeedbackQuery): Feedback[] {
    return firstOf(
      this.#byTime.values(after),
      limit,
      (each) =>
        (tenantId ?? each.tenantId) === each.tenantId &&
        each.at >= from &&
        each.at < to &&
        (!after || latestFirst(each, after) > 0),
    );
  }

  delete(runKey: string): void {
    const feedback = this.byRun.get(runKey);
    if (feedback) this.#byTime.delete(feedback);
    this.byRun.delete(runKey);
  }

  deleteWhere(isDoomed: (feedback: Feedback) => boolean): void {
    for (const [key, feedback] of this.byRun) if (isDoomed(feedback)) this.delete(key);
  }
}
