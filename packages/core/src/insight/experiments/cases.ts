import { messageOf, SpotcheckError } from "../../contracts/errors.js";
import type { ExperimentRequest } from "../../contracts/experiment.js";
import type { RecordedRun, Run } from "../../contracts/run.js";
import type { Store } from "../../contracts/store/store.js";
import { capabilityOf } from "../../stores/capability.js";
import { quote } from "../wording.js";

const MAX_CASES = 10_000;

function refuse(problem: string): never {
  throw new SpotcheckError("invalid-argument", `cases: ${problem}`);
}

async function runsInFile(path: string): Promise<Partial<Run>[]> {
  // Not imported, since few hosts run experiments and the others need not load it.
  const { readFile } = process.getBuiltinModule("node:fs/promises");
  const bytes = await readFile(path).catch((error) => refuse(messageOf(error)));
  const text = new TextDecoder().decode(bytes);
  return (path.endsWith(".json") ? [text] : text.split("\n")).flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : JSON.parse(line);
    } catch {
      return refuse(
        `${path.endsWith(".json") ? "" : `line ${index + 1} of `}${quote(path)} is not JSON in UTF-8.`,
      );
    }
  });
}

async function* testSet(
  store: Store,
  set: string,
  tenantId: string | undefined,
): AsyncGenerator<RecordedRun> {
  const entries = await capabilityOf(store, "review", "A test set").testSetEntries({
    set,
    tenantId,
  });
  if (entries.length === 0)
    throw new SpotcheckError("not-found", `The test set ${quote(set)} has no runs.`);
  for (const { tenantId, runId } of entries.toSorted((a, b) => a.promotedAt - b.promotedAt)) {
    yield (await store.getRun({ tenantId, runId })) ??
      refuse(`the run ${quote(runId)} has no transcript.`);
  }
}

async function* given(
  runs: Exclude<ExperimentRequest["cases"], string>,
  read: (run: Run) => RecordedRun,
): AsyncGenerator<RecordedRun> {
  let count = 0;
  for await (const run of runs) {
    count++;
    try {
      yield read({ id: `case-${count}`, agentName: "agent", ...run } as Run);
    } catch (error) {
      refuse(`case ${count} cannot be read. ${messageOf(error)}`);
    }
  }
}

export function isTestSet(cases: unknown): boolean {
  return typeof cases === "string" && !/\.jsonl?$/.test(cases);
}

/** All the cases, read before any agent runs, so that a bad one costs nothing. */
export async function readCases(
  store: Store,
  { cases, tenantId }: ExperimentRequest,
  read: (run: Run) => RecordedRun,
): Promise<RecordedRun[]> {
  const source = isTestSet(cases)
    ? testSet(store, String(cases), tenantId)
    : given(typeof cases === "string" ? await runsInFile(cases) : cases, read);
  const runs = new Map<string, RecordedRun>();
  for await (const run of source) {
    const key = `${run.tenantId}\0${run.id}`;
    if (runs.has(key))
      refuse(`two have the id ${quote(run.id)}. To run a case again, set repeats.`);
    if (runs.set(key, run).size > MAX_CASES) refuse(`there are more than ${MAX_CASES}.`);
  }
  return runs.size > 0 ? [...runs.values()] : refuse("there are none.");
}
