import type { Label, ReviewCapability } from "../../contracts/store/capabilities.js";
import { runKeyOf } from "../../stores/run-key.js";

// A store keeps one label for each author and run. So a label about one judge's question is filed
// under a longer author, which works in every store, and no reader but this file knows of it.

const ABOUT = "\u001fabout:";

export function filedAuthor({
  author,
  judge,
}: {
  author: string;
  judge?: string | undefined;
}): string {
  return judge === undefined ? author : `${author}${ABOUT}${judge}`;
}

export function filed({ judge, ...label }: Label): Label {
  return { ...label, author: filedAuthor({ author: label.author, judge }) };
}

export async function readLabels(
  review: ReviewCapability,
  query: Parameters<ReviewCapability["labels"]>[0],
): Promise<Label[]> {
  return (await review.labels(query)).map((label) => {
    const [author = "", judge] = label.author.split(ABOUT);
    return judge === undefined ? label : { ...label, author, judge };
  });
}

/** Those of one run's labels that count for a judge. An author's own word on it replaces their general one. */
export function labelsFor<One extends Label>(
  labels: readonly One[],
  judge: string | undefined,
): One[] {
  const own = labels.filter((label) => label.judge === judge);
  const isSilent = ({ author }: One): boolean => !own.some((label) => label.author === author);
  return [...own, ...labels.filter((label) => label.judge === undefined && isSilent(label))];
}

export function byRun<One extends Label>(labels: readonly One[]): [One, ...One[]][] {
  const runs = new Map<string, [One, ...One[]]>();
  for (const label of labels) {
    const own = runs.get(runKeyOf(label));
    if (own) own.push(label);
    else runs.set(runKeyOf(label), [label]);
  }
  return [...runs.values()];
}
