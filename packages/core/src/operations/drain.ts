import { SECOND_MS, sleep } from "../contracts/clock.js";
import { modelName } from "../contracts/judge/model.js";
import type { QueueRow } from "../contracts/store/queue.js";
import { Deadline, within } from "../host/deadline.js";
import type { Runtime } from "../host/runtime.js";
import type { Intake } from "../intake/admission/intake.js";
import type { ModelHealth } from "../judging/spending/model-health.js";
import type { Worker } from "../judging/worker/worker.js";
import { storeError } from "../stores/store-error.js";
import type { Housekeeping } from "./housekeeping.js";

const POLL_MS = 100;
/** `drain` sits out a store that restarts, and rejects for one that stays down this long. */
const MAX_OUTAGE_MS = 30 * SECOND_MS;
/** `drain` sits out a delivery's first quick retries. Later ones stay in the outbox. */
const MAX_DELIVERY_WAIT_MS = 3 * SECOND_MS;
const DELIVERY_ROUNDS = 3;
/** For counting what is left, once the deadline has passed. */
const LAST_COUNT_MS = SECOND_MS;

export interface DrainParts {
  readonly runtime: Runtime;
  readonly intake: Intake;
  readonly worker: Worker;
  readonly health: ModelHealth;
  readonly housekeeping: Housekeeping;
  readonly admitsOnly: boolean;
}

export function pendingIn(rows: readonly QueueRow[]): number {
  return rows.reduce((sum, row) => sum + row.due + row.leased + row.delayed + row.held, 0);
}

async function ownQueue({ store, judges }: Runtime): Promise<QueueRow[]> {
  return (await store.queue()).filter((row) => judges.some(({ name }) => name === row.judge));
}

/** Whether waiting will get any job done soon. */
async function hasWork({ runtime, intake, health }: DrainParts): Promise<boolean> {
  const isPaused = (name: string): boolean => {
    const models = runtime.judges.find((judge) => judge.name === name)?.models ?? [];
    return models.length > 0 && models.every((model) => health.isLongPaused(modelName(model)));
  };
  try {
    const rows = await ownQueue(runtime);
    return (
      intake.buffered > 0 ||
      rows.some(
        ({ judge, due, leased, delayed }) => leased > 0 || (due + delayed > 0 && !isPaused(judge)),
      )
    );
  } catch (thrown) {
    runtime.outage.note(storeError(thrown));
    return true;
  }
}

async function judgeAll(parts: DrainParts, deadline: Deadline): Promise<void> {
  const { runtime, worker, housekeeping } = parts;
  let idle: Promise<true> | undefined;
  while (worker.active && !deadline.passed) {
    const error = runtime.outage.lasting(MAX_OUTAGE_MS);
    if (error) throw error;
    worker.wake();
    idle ??= worker.idle().then(() => true);
    if (!(await within(runtime.clock, SECOND_MS, idle))) continue;
    idle = undefined;
    if (!(await hasWork(parts))) break;
    await sleep(runtime.clock, POLL_MS, deadline.signal);
  }
  if (deadline.passed || !worker.active) return;

  await housekeeping.checkAlerts();
  for (let round = 1; !deadline.passed; round++) {
    const retryInMs = await housekeeping.deliver();
    if (retryInMs === undefined || retryInMs > MAX_DELIVERY_WAIT_MS || round === DELIVERY_ROUNDS)
      return;
    await sleep(runtime.clock, retryInMs, deadline.signal);
  }
}

export async function drain(
  parts: DrainParts,
  timeoutMs: number | undefined,
): Promise<{ pending: number }> {
  const { runtime, intake, worker, housekeeping } = parts;
  const deadline = new Deadline(runtime.clock, timeoutMs);
  try {
    await deadline.race(housekeeping.flush());
    if (!parts.admitsOnly && !deadline.passed) {
      const letGo = worker.hold();
      await deadline.race(judgeAll(parts, deadline)).finally(letGo);
    }
  } finally {
    deadline.dispose();
  }

  const rows = await within(
    runtime.clock,
    timeoutMs === undefined ? undefined : LAST_COUNT_MS,
    ownQueue(runtime),
  ).catch((error) => Promise.reject(storeError(error)));
  if (!rows) throw storeError("It did not answer in time.");
  return { pending: pendingIn(rows) + intake.buffered * runtime.judges.length };
}
