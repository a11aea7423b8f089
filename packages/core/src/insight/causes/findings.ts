import { DAY_MS } from "../../contracts/clock.js";
import type { Condition, Diagnosis, FailureKind, Slice } from "../../contracts/diagnosis.js";
import { counted, quote } from "../wording.js";

const MAX_SLICES_TOLD = 3;
const MAX_KINDS_TOLD = 2;
const MIN_SHARE_TOLD = 0.1;

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const plain = (text: string): string => (/^[\w.:/-]+$/.test(text) ? text : quote(text));

function conditionText({ key, value, negated }: Condition): string {
  return `${plain(key.replace(/^metadata\./, ""))}${negated ? "≠" : "="}${plain(value)}`;
}

const CHANGES = {
  new: "",
  worse: " These runs got worse.",
  mix: " These runs were as weak before, and now there are more of them.",
  steady: " They were about as weak before.",
};

function sliceText({
  conditions,
  aliases,
  mean,
  restMean,
  share,
  shareOfFall,
  change,
}: Slice): string {
  const part = shareOfFall
    ? `${percent(shareOfFall)} of the fall`
    : `${percent(share)} of the lost points`;
  const same =
    aliases.length > 0
      ? ` Nearly the same runs have ${aliases.map(conditionText).join(", ")}.`
      : "";
  return `Runs with ${conditions.map(conditionText).join(" and ")} average ${Math.round(mean)} against ${Math.round(restMean)} for the rest, which goes with ${part}.${change ? CHANGES[change] : ""}${same}`;
}

function whatHappened({ by, name }: FailureKind): string {
  const [tool = "", ...signature] = name.split(": ");
  const failed = (error: string): string => `failed with ${error ? quote(error) : "one error"}`;
  if (by === "toolError") return `${plain(tool)} ${failed(signature.join(": "))}`;
  if (by === "error") return `the run ${failed(name)}`;
  return `the ${by === "label" ? "judge's label" : "kind"} is ${quote(name)}`;
}

function kindText(kind: FailureKind, failures: number): string {
  const { count, shareBefore } = kind;
  const earlier = shareBefore
    ? ` Before, that was so in ${percent(shareBefore)}.`
    : " That is new.";
  return `In ${count} of ${counted(failures, "failure")}, ${whatHappened(kind)}.${shareBefore === null ? "" : earlier}`;
}

/** A diagnosis in sentences. They say what goes with low scores, and never what causes them. */
export function findingsOf(
  judge: string,
  diagnosis: Omit<Diagnosis, "findings">,
  now: number,
): string[] {
  const { scored, mean, onset, fall, slices, kinds, failures } = diagnosis;
  if (mean === null) return [`${plain(judge)} has no scores in this period.`];
  const when = new Date(onset ?? 0).toISOString().slice(now - (onset ?? 0) < DAY_MS ? 11 : 0, 16);
  const told = kinds
    .filter(({ by, count }) => by !== "none" && count >= MIN_SHARE_TOLD * failures)
    .slice(0, MAX_KINDS_TOLD);
  // The kinds tell of errors already.
  const others = slices.filter(
    ({ key }) => !/^(toolError|error|status)$/.test(key) || told.length === 0,
  );
  return [
    fall
      ? `${plain(judge)} fell from ${Math.round(fall.from)} to ${Math.round(fall.to)}, starting about ${when.replace("T", " ")} UTC.`
      : `${plain(judge)} averages ${Math.round(mean)} over ${counted(scored, "score")}. No fall stands out from chance.`,
    ...others.slice(0, MAX_SLICES_TOLD).map(sliceText),
    ...(slices.length === 0 ? ["No group of runs stands out from chance."] : []),
    ...told.map((kind) => kindText(kind, failures)),
  ];
}
