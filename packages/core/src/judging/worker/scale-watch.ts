import { SpotcheckError } from "../../contracts/errors.js";

const SCORES_TO_TELL = 5;

/** Warns once of a judge that seems to score from 0 to 1, which would read as failing every run. */
export class ScaleWatch {
  readonly #report: (error: SpotcheckError) => void;
  /** Null once a judge's scale is known. */
  readonly #seen = new Map<string, { scores: number; hasFraction: boolean } | null>();

  constructor(report: (error: SpotcheckError) => void) {
    this.#report = report;
  }

  note(judge: string, score: number): void {
    const seen = this.#seen.get(judge);
    if (seen === null) return;
    const scores = (seen?.scores ?? 0) + 1;
    const hasFraction = seen?.hasFraction || !Number.isInteger(score);
    const warns = score <= 1 && hasFraction && scores >= SCORES_TO_TELL;
    this.#seen.set(judge, score > 1 || warns ? null : { scores, hasFraction });
    if (!warns) return;
    this.#report(
      new SpotcheckError(
        "invalid-config",
        `All ${scores} scores of the judge ${JSON.stringify(judge)} lie between 0 and 1, but the scale is 0 to 100. Multiply them by 100.`,
      ),
    );
  }
}
