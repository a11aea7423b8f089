import type { Answer, Experiment, ExperimentRequest } from "../../contracts/experiment.js";
import type { Result } from "../../contracts/result.js";
import { counted } from "../wording.js";

/** Why an experiment's rows cannot be trusted, if they cannot. */
export function faultsIn(
  { rows, cases }: Omit<Experiment, "faults">,
  request: ExperimentRequest,
): Experiment["faults"] {
  const mute = (["baseline", "candidate"] as const).flatMap((side) => {
    const answers = cases.flatMap((one) => one[side]);
    // Recorded answers may all be failures, as in a test set of them.
    const isMute = request[side] && answers.every(({ error }) => error !== undefined);
    return isMute ? { message: `The ${side} failed on every case: ${answers[0]?.error}` } : [];
  });
  const ofJudges = rows.flatMap(({ judge, paired }, index) => {
    const own = (answers: readonly Answer[]): Result[] =>
      answers.flatMap(({ results }) => results.filter((result) => result.judge === judge));
    const failure = own(cases.flatMap((one) => [...one.baseline, ...one.candidate])).find(
      ({ status }) => status === "failed",
    );
    if (failure && !paired?.n) {
      return { judge, message: `${judge} compared no case, and failed: ${failure.reason}` };
    }
    const lost = cases.filter(
      ({ scores }) => scores[index]?.baseline !== null && scores[index]?.candidate === null,
    );
    if (lost.length <= (paired?.n ?? 0)) return [];
    const why = own(lost[0]?.candidate ?? [])[0]?.reason;
    const message = `${judge} gave the candidate no score on ${counted(lost.length, "case")} that it scored for the baseline, and compared only ${paired?.n}: ${why}`;
    return { judge, message };
  });
  const isEmpty = rows.every(({ paired }) => !paired?.n);
  return [
    ...mute,
    ...ofJudges,
    ...(isEmpty ? [{ message: "No case was scored on both sides." }] : []),
  ];
}
