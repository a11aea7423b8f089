import { yieldToHost } from "../../contracts/clock.js";
import type { Judge } from "../../contracts/judge/judge.js";
import { type JudgeModel, type ModelRequest, modelName } from "../../contracts/judge/model.js";
import type { Estimate, PlannedCall, Prices } from "../../contracts/judge/model-call.js";
import type { RecordedRun } from "../../contracts/run.js";
import { costAtMost, costOf, likelyUsage, usageAtMost } from "../spending/cost.js";
import { withMarker } from "../spending/meter.js";
import { Postponed } from "../spending/postponed.js";
import { startAttempt } from "./attempt.js";
import { outsideOwnSample } from "./job-rules.js";
import type { JudgingSettings } from "./job-runner.js";

function plan(prices: Prices | undefined, model: JudgeModel, request: ModelRequest): PlannedCall {
  const likely = likelyUsage(model, request);
  const atMost = usageAtMost(model, request);
  return {
    model: modelName(model),
    request,
    likely,
    atMost,
    likelyCostUsd: costOf(prices, model, likely) ?? null,
    maxCostUsd: costAtMost(prices, model, atMost) ?? null,
  };
}

/** Runs a judge up to its first model calls, and stops it there. */
export async function estimate(
  { runtime, prices }: JudgingSettings,
  judge: Judge,
  run: RecordedRun,
): Promise<Estimate> {
  const calls: PlannedCall[] = [];
  const skip = outsideOwnSample(judge, run, runtime.options.sampleBy);
  if (skip) return { judge: judge.name, calls, skip };

  const attempt = startAttempt(
    judge,
    run,
    {
      postponed: undefined,
      unanswered: undefined,
      async generate(model, request, signal) {
        signal.throwIfAborted();
        calls.push(plan(prices, model, withMarker(request)));
        // A moment for the calls that are made side by side with this one.
        await yieldToHost();
        attempt.interrupt();
        throw signal.reason;
      },
    },
    { clock: runtime.clock, timeoutMs: runtime.options.judgeTimeout },
  );
  const ended = await attempt.ended;
  const skips = !(ended instanceof Postponed) && ended.outcome.status === "skipped";
  return { judge: judge.name, calls, ...(skips && { skip: ended.outcome.reason }) };
}
