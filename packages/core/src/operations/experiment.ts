import { z } from "zod";
import { durationSchema, parseArgument } from "../contracts/arguments.js";
import { MINUTE_MS } from "../contracts/clock.js";
import type { Redactor } from "../contracts/config.js";
import { messageOf, SpotcheckError } from "../contracts/errors.js";
import type {
  Agent,
  Answer,
  Case,
  CaseReport,
  Experiment,
  ExperimentRequest,
} from "../contracts/experiment.js";
import { deepFreeze, isRecord, withoutUndefined } from "../contracts/json.js";
import { type Judge, versionOf } from "../contracts/judge/judge.js";
import type { RecordedRun, Run } from "../contracts/run.js";
import { Deadline } from "../host/deadline.js";
import { isTestSet, readCases } from "../insight/experiments/cases.js";
import { faultsIn } from "../insight/experiments/faults.js";
import { mapSideBySide, totalCost } from "../insight/experiments/side-by-side.js";
import { meanOf, pairedRow } from "../insight/summary/paired-row.js";
import { prepareNow } from "../intake/admission/prepare.js";
import { runAsJudge } from "../intake/gates/self-judging.js";
import { textOf } from "../intake/run/text.js";
import { turnOf } from "../intake/run/turn.js";
import { checkJudges, judgeNow } from "./judge-now.js";
import type { Parts } from "./parts.js";

const MAX_ERROR_CHARS = 1000;

const requestSchema = z.lazy(() => {
  const agent = z.custom(
    (value) => typeof value === "function",
    "must be a function that takes a case",
  );
  return z.strictObject({
    cases: z.custom(
      (value) =>
        typeof value === "string" ||
        Symbol.iterator in Object(value) ||
        Symbol.asyncIterator in Object(value),
      "must be a test set's name, a file or a list of runs",
    ),
    candidate: agent,
    baseline: agent.optional(),
    judges: z.array(z.unknown()).optional(),
    repeats: z.int().min(1).max(100).default(1),
    concurrency: z.int().min(1).max(256).default(4),
    timeout: durationSchema.default(2 * MINUTE_MS),
    tenantId: z.string().optional(),
    onProgress: z.unknown().optional(),
  });
});

/** A run cut back to its last request. */
function caseOf(run: RecordedRun): Case {
  const { id, tenantId, tools, context, metadata } = run;
  const messages = turnOf(run).background;
  const request = messages.findLast(({ role }) => role === "user");
  const input = request ? textOf(request) : "";
  return deepFreeze(withoutUndefined({ id, tenantId, messages, input, tools, context, metadata }));
}

/** The case with this answer. Both sides are judged on the last turn alone, or one would bear more. */
function answered(run: RecordedRun, answer: Partial<Run>): Run {
  const { id, tenantId, agentName, tools, context, reference, metadata } = run;
  return {
    id,
    tenantId,
    agentName,
    tools,
    context,
    reference,
    metadata,
    messages: turnOf(run).background,
    ...answer,
  };
}

/** Without its sub-agents: a candidate that does not show its own would seem to have fixed them. */
function recordedAnswer(run: RecordedRun): Partial<Run> {
  const { status, error, usage, durationMs } = run;
  return { response: turnOf(run).steps, status, error, usage, durationMs };
}

/** Most judges skip silence, which would leave a mute agent's failures out of the comparison. */
function isSilent(run: RecordedRun): boolean {
  return turnOf(run).steps.every(({ parts }) =>
    parts.every(
      (part) => part.type === "reasoning" || (part.type === "text" && !part.content.trim()),
    ),
  );
}

async function callAgent(
  { runtime }: Parts,
  agent: Agent,
  given: Case,
  repeat: number,
  timeoutMs: number,
): Promise<Partial<Run>> {
  const deadline = new Deadline(runtime.clock, timeoutMs);
  const start = runtime.clock.now();
  try {
    // Marked as a judge's work is, so that a wrapped agent's answers here never count as live runs.
    const answer = await deadline.race(
      runAsJudge(async () => [await agent(given, { signal: deadline.signal, repeat })]),
    );
    if (!answer) throw new Error(`The agent did not answer within ${timeoutMs} ms.`);
    const [output] = answer;
    const { response, subAgents } = (
      isRecord(output) && "subAgents" in output && "response" in output
        ? output
        : { response: output }
    ) as Partial<Run>;
    return { response, subAgents, durationMs: runtime.clock.now() - start };
  } finally {
    deadline.dispose();
  }
}

function scoresOf(answers: readonly Answer[], { name }: Judge): number[] {
  return answers.flatMap(({ error, results }) =>
    error === undefined ? (results.find(({ judge }) => judge === name)?.score ?? []) : 0,
  );
}

function changeOf(
  before: number | null,
  after: number | null,
): CaseReport["scores"][number]["change"] {
  if (before === null || after === null) return "unpaired";
  if (after === before) return "same";
  return after > before ? "fixed" : "broken";
}

export async function experiment(
  parts: Parts,
  redact: Redactor | undefined,
  request: ExperimentRequest,
): Promise<Experiment> {
  const { store, clock } = parts.runtime;
  const { repeats, concurrency, timeout } = parseArgument(requestSchema, request);
  const judges = checkJudges(parts, request.judges ?? parts.runtime.judges);
  // An agent gets its case as it was given. Only what judges see is redacted.
  const runs = await readCases(store, request, (run) => prepareNow(run, clock.now(), undefined));
  // A stored run's silence is its answer. A case that was written without one has none.
  const isRecorded = (run: RecordedRun): boolean =>
    isTestSet(request.cases) || turnOf(run).steps.some(({ parts }) => parts.length > 0);
  if (!request.baseline && !runs.some(isRecorded)) {
    throw new SpotcheckError(
      "invalid-argument",
      "No case has a recorded answer to compare with. Give a baseline agent.",
    );
  }

  const reports = runs.map((run) => ({
    run,
    given: caseOf(run),
    baseline: [] as Answer[],
    candidate: [] as Answer[],
  }));
  const tasks = reports.flatMap((report) =>
    (["baseline", "candidate"] as const).flatMap((side) => {
      const length = request[side] ? repeats : Number(isRecorded(report.run));
      return Array.from({ length }, (_, repeat) => ({ report, side, repeat }));
    }),
  );
  await mapSideBySide(
    tasks,
    { concurrency, onProgress: request.onProgress },
    async ({ report, side, repeat }) => {
      const agent = request[side];
      let run: RecordedRun;
      try {
        const answer = agent
          ? await callAgent(parts, agent, report.given, repeat, timeout)
          : recordedAnswer(report.run);
        run = prepareNow(answered(report.run, answer), clock.now(), redact);
        if (isSilent(run)) throw new Error("The agent gave no answer.");
      } catch (error) {
        // The redactor's failure is not the agent's.
        if (error instanceof SpotcheckError && error.code === "run-dropped") throw error;
        const message = messageOf(error).slice(0, MAX_ERROR_CHARS);
        report[side][repeat] = { text: "", error: redact?.(message) ?? message, results: [] };
        return;
      }
      report[side][repeat] = {
        text: run.inputs.modelResponse.text,
        results: await judgeNow(parts, run, judges),
      };
    },
  );

  const outcome: Omit<Experiment, "faults"> = {
    rows: judges.map((judge) =>
      pairedRow(
        { judge: judge.name, version: versionOf(judge) },
        reports.map(({ run, baseline, candidate }) => ({
          name: run.id,
          baseline: scoresOf(baseline, judge),
          candidate: scoresOf(candidate, judge),
        })),
      ),
    ),
    cases: reports.map(({ given: { id, tenantId, input }, baseline, candidate }) => ({
      ...{ id, tenantId, input: redact?.(input) ?? input, baseline, candidate },
      scores: judges.map((judge) => {
        const [before, after] = [
          meanOf(scoresOf(baseline, judge)),
          meanOf(scoresOf(candidate, judge)),
        ];
        return {
          judge: judge.name,
          baseline: before,
          candidate: after,
          change: changeOf(before, after),
        };
      }),
    })),
    costUsd: totalCost(
      reports.flatMap(({ baseline, candidate }) =>
        [...baseline, ...candidate].flatMap(({ results }) => results.map(({ costUsd }) => costUsd)),
      ),
    ),
  };
  return { ...outcome, faults: faultsIn(outcome, request) };
}
