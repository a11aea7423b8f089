import { yieldToHost } from "../../contracts/clock.js";
import type { Judge } from "../../contracts/judge/judge.js";
import { type JudgeModel, type ModelRequest, modelName } from "../../contracts/judge/model.js";
import type { Bill, Estimate, PlannedCall, Prices } from "../../contracts/judge/model-call.js";
import type { RecordedRun } from "../../contracts/run.js";
import {
  costAtMost,
  costOf,
  likelyCachedTokens,
  likelyUsage,
  usageAtMost,
} from "../spending/cost.js";
import { withMarker } from "../spending/meter.js";
import { Postponed } from "../spending/postponed.js";
import { groupOf, isMember } from "../together/group.js";
import { sharedCall, siblingsOf, thoseWhoAsk } from "../together/shared-call.js";
import { startAttempt } from "./attempt.js";
import { asSeenBy, outsideOwnSample } from "./job-rules.js";
import type { JudgingSettings } from "./job-runner.js";

interface Call {
  readonly model: JudgeModel;
  readonly request: ModelRequest;
  /** How many judges share it. */
  readonly answers: number;
}

function plan(prices: Prices | undefined, { model, request, answers }: Call): PlannedCall {
  const likely = likelyUsage(model, request, answers);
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

function billOf(prices: Prices | undefined, alone: Call[], made: Call[]): Bill | undefined {
  const total = (calls: Call[], { cached = false, batched = false } = {}): number =>
    calls.reduce((sum, { model, request, answers }) => {
      const cacheReadTokens = cached ? likelyCachedTokens(request) : 0;
      const usage = { ...likelyUsage(model, request, answers), cacheReadTokens };
      const factor = (batched && model.batchApi?.priceFactor) || 1;
      return sum + ((costOf(prices, model, usage) ?? Number.NaN) * factor) / answers;
    }, 0);
  const bill = {
    plainUsd: total(alone),
    togetherUsd: total(made),
    cachedUsd: total(made, { cached: true }),
    batchedUsd: total(made, { cached: true, batched: true }),
  };
  return made.length === 0 || Object.values(bill).some(Number.isNaN) ? undefined : bill;
}

/** Runs a judge up to its first model calls, and stops it there. */
async function callsAlone(
  { runtime }: JudgingSettings,
  judge: Judge,
  run: RecordedRun,
): Promise<{ calls: Call[]; skip?: string }> {
  const calls: Call[] = [];
  const attempt = startAttempt(
    judge,
    run,
    {
      postponed: undefined,
      unanswered: undefined,
      async generate(model, request, signal) {
        signal.throwIfAborted();
        calls.push({ model, request: withMarker(request), answers: 1 });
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
  return { calls, ...(skips && { skip: ended.outcome.reason }) };
}

async function callShared(
  { runtime: { judges, options, clock } }: JudgingSettings,
  judge: Judge,
  run: RecordedRun,
): Promise<(Call & { judges: string[] }) | undefined> {
  if (!isMember(judge)) return undefined;
  const sampled = siblingsOf(judge, judges).filter(
    (each) => !outsideOwnSample(each, run, options.sampleBy),
  );
  const members = await thoseWhoAsk(sampled, run, clock);
  const call = members.includes(judge) ? sharedCall(members, run) : undefined;
  return (
    call && {
      model: groupOf(judge).model,
      request: withMarker(call.request),
      answers: members.length,
      judges: members.map(({ name }) => name),
    }
  );
}

export async function estimate(
  settings: JudgingSettings,
  judge: Judge,
  given: RecordedRun,
): Promise<Estimate> {
  const { runtime, prices } = settings;
  const run = asSeenBy(judge, given);
  const skip = outsideOwnSample(judge, run, runtime.options.sampleBy);
  if (skip) return { judge: judge.name, calls: [], skip };

  const alone = await callsAlone(settings, judge, run);
  const shared = await callShared(settings, judge, run);
  const made = shared ? [shared] : alone.calls;
  const bill = billOf(prices, alone.calls, made);
  return {
    judge: judge.name,
    ...alone,
    calls: shared && shared.judges[0] !== judge.name ? [] : made.map((call) => plan(prices, call)),
    ...(shared && { judges: shared.judges }),
    ...(bill && { bill }),
  };
}
