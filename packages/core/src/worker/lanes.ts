import type { Judge } from "../judge/judge.js";
import { type JudgeModel, modelName } from "../judge/model.js";
import type { ModelHealth } from "../spending/model-health.js";

/** Judges whose jobs are claimed together, and how many of them could start now. */
export interface Lane {
  readonly judges: string[];
  readonly room: number;
}

/**
 * Groups judges by what holds them back, so that a job which would only wait for a busy or paused
 * model stays in the queue instead of using up its timeout. `running` has the judge of each job.
 */
export function lanesOf(
  judges: readonly Judge[],
  running: readonly Judge[],
  health: ModelHealth,
): Lane[] {
  const users = (model: JudgeModel): number =>
    running.filter((judge) => judge.models?.some((own) => modelName(own) === modelName(model)))
      .length;

  const lanes = new Map<string, Lane>();
  for (const { name, models = [] } of judges) {
    const slots = models.map((model) =>
      model.concurrency === undefined ? Number.POSITIVE_INFINITY : model.concurrency - users(model),
    );
    // One model that works is enough, as it may be a fallback.
    const allowed =
      models.length === 0
        ? []
        : [Math.max(...models.map((model) => health.allowance(modelName(model))))];
    const room = Math.min(...slots, ...allowed);
    const key = Number.isFinite(room) ? models.map(modelName).join() : "";
    const lane = lanes.get(key) ?? { judges: [], room };
    lane.judges.push(name);
    lanes.set(key, lane);
  }
  return [...lanes.values()].filter(({ room }) => room > 0);
}
