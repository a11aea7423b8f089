import { type Agreement, agreement } from "@spotcheck/core";
import { count, counted } from "../output/format.js";
import { note } from "../output/print.js";
import { keyText } from "../run-key.js";
import { UsageError } from "../usage-error.js";
import { type FileLabel, readLabels } from "./label-file.js";
import type { Range } from "./scale.js";
import { readScores } from "./score-file.js";
import { findSources, type Source } from "./source.js";

export interface JudgeAgreement extends Agreement {
  readonly judge: string;
  readonly version?: string | undefined;
}

interface Request {
  readonly labels: string;
  readonly scores: string;
  readonly labelRange?: Range | undefined;
  readonly scoreRange?: Range | undefined;
  readonly passScore: number;
}

/** As in a store, a run with several labels has their mean. */
function meanLabels(labels: readonly FileLabel[]): Map<string, number> {
  const totals = new Map<string, { sum: number; n: number }>();
  for (const { input, score } of labels) {
    const { sum = 0, n = 0 } = totals.get(keyText(input)) ?? {};
    totals.set(keyText(input), { sum: sum + score, n: n + 1 });
  }
  return new Map([...totals].map(([key, { sum, n }]) => [key, sum / n]));
}

/** Joins a file of labels with a file of scores by run, with no store. */
export async function calibrateFiles(request: Request): Promise<JudgeAgreement[]> {
  const [labelFile, scoreFile] = (await findSources([request.labels, request.scores])) as [
    Source,
    Source,
  ];
  const labels = meanLabels(await readLabels(labelFile, request.labelRange, note));
  const unscored = new Set(labels.keys());
  const rows = (await readScores(scoreFile, request.scoreRange, note)).map(
    ({ scores, ...judge }) => {
      const pairs = scores.flatMap((scored) => {
        const label = labels.get(keyText(scored));
        unscored.delete(keyText(scored));
        return label === undefined ? [] : [{ ...scored, label }];
      });
      return { ...judge, ...agreement(pairs, { passScore: request.passScore }) };
    },
  );
  if (unscored.size === labels.size) {
    throw new UsageError(
      `No run is in both ${labelFile.name} and ${scoreFile.name}. Check that they have the same run_id, and tenant_id if any.`,
    );
  }
  if (unscored.size > 0) {
    note(
      `${scoreFile.name} has no score for ${count(unscored.size)} of ${counted(labels.size, "labelled run")}.`,
    );
  }
  return rows;
}
