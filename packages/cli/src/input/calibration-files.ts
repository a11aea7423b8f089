import {
  type Agreement,
  agreement,
  type Calibration,
  type Label,
  type RunKey,
} from "@spotcheck/core";
import { count, counted } from "../output/format.js";
import { note } from "../output/print.js";
import { keyText } from "../run-key.js";
import { UsageError } from "../usage-error.js";
import { type FileLabel, readLabels } from "./label-file.js";
import type { Range } from "./scale.js";
import { readScores } from "./score-file.js";
import { findSources, type Source } from "./source.js";

type Opinion = Pick<Label, "author" | "score" | "judge">;

export interface JudgeAgreement extends Agreement, Pick<Calibration, "judge" | "passScore"> {
  readonly version?: string | undefined;
  readonly people?: Calibration["people"];
  readonly splits: readonly (RunKey & { readonly labels: readonly Opinion[] })[];
}

interface Request {
  readonly labels: string;
  readonly scores: string;
  readonly labelRange?: Range | undefined;
  readonly scoreRange?: Range | undefined;
  readonly passScore: number;
}

function labelsByRun(labels: readonly FileLabel[]): Map<string, Opinion[]> {
  const byRun = new Map<string, Opinion[]>();
  for (const { input, score } of labels) {
    const own = byRun.get(keyText(input)) ?? [];
    own.push({
      author: input.author ?? "anonymous",
      score,
      ...(input.judge && { judge: input.judge }),
    });
    byRun.set(keyText(input), own);
  }
  return byRun;
}

/** An author's word on this judge's question replaces their general one. */
function about(judge: string, labels: readonly Opinion[] = []): Opinion[] {
  const own = labels.filter((label) => label.judge === judge);
  const general = labels.filter(
    (label) => !label.judge && !own.some(({ author }) => author === label.author),
  );
  return [...own, ...general];
}

/** Joins a file of labels with a file of scores by run, with no store. */
export async function calibrateFiles(request: Request): Promise<JudgeAgreement[]> {
  const [labelFile, scoreFile] = (await findSources([request.labels, request.scores])) as [
    Source,
    Source,
  ];
  const labels = labelsByRun(await readLabels(labelFile, request.labelRange, note));
  const unscored = new Set(labels.keys());
  const rows = (await readScores(scoreFile, request.scoreRange, note)).map(
    ({ scores, ...judge }) => {
      const pairs = scores.flatMap((scored) => {
        const given = about(judge.judge, labels.get(keyText(scored))).map(({ score }) => score);
        unscored.delete(keyText(scored));
        if (given.length === 0) return [];
        return { ...scored, labels: given, label: given.reduce((a, b) => a + b) / given.length };
      });
      const { passScore } = request;
      const { splits = [], ...figures } = agreement(pairs, { passScore });
      const labelled = splits.map((run) => ({
        ...run,
        labels: about(judge.judge, labels.get(keyText(run))),
      }));
      return { ...judge, passScore, ...figures, splits: labelled };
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
