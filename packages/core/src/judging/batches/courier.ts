import { randomUUID } from "node:crypto";
import { MINUTE_MS, SECOND_MS } from "../../contracts/clock.js";
import { kindOf, SpotcheckError } from "../../contracts/errors.js";
import type { Json } from "../../contracts/json.js";
import type { BatchApi, BatchState } from "../../contracts/judge/batch-api.js";
import {
  type JudgeModel,
  type ModelReply,
  type ModelRequest,
  modelName,
} from "../../contracts/judge/model.js";
import { ModelError } from "../../contracts/judge/model-error.js";
import { Deadline } from "../../host/deadline.js";
import type { Needs } from "../../host/runtime.js";
import { runAsJudge } from "../../intake/gates/self-judging.js";
import { NOTHING } from "../spending/bounds.js";
import { isRefusal } from "../spending/model-health.js";
import type { Throttle } from "../spending/throttle.js";
import {
  BATCH_PREFIX,
  type Batch,
  type BatchedCall,
  closeBatch,
  type Fate,
  lookAgainMs,
  MAX_BATCH_AGE_MS,
  openBatch,
  pollAgainMs,
  updateBatch,
} from "./records.js";

export type CourierNeeds = Needs<"store" | "clock" | "judges" | "report">;
export type BatchModel = JudgeModel & { readonly batchApi: BatchApi };
export type Gathered = BatchedCall & { readonly request: ModelRequest };

/** For one upload or download. */
const TRANSFER_MS = 5 * MINUTE_MS;
/** Before this, a batch that cannot be found may still be arriving. */
const ARRIVAL_MS = TRANSFER_MS + 5 * MINUTE_MS;
/** `drain` sits out the wait of jobs whose replies have come, up to this long. */
const MAX_PICK_UP_MS = 30 * SECOND_MS;
/** It may have been billed, so its reservation counts as spent. */
const LOST: Fate = { spent: {}, next: "direct" };

export const isBatchModel = (model: JudgeModel): model is BatchModel => Boolean(model.batchApi);

/** Takes batches to their provider, and brings back the replies of any process's batches. */
export class Courier {
  /** By this time, the jobs of the batches that have just closed will have come for their replies. */
  pickedUpBy = 0;
  readonly #runtime: CourierNeeds;
  readonly #throttle: Throttle;
  readonly #stopped: AbortSignal;

  constructor(runtime: CourierNeeds, throttle: Throttle, stopped: AbortSignal) {
    this.#runtime = runtime;
    this.#throttle = throttle;
    this.#stopped = stopped;
  }

  async send(model: BatchModel, gathered: readonly Gathered[]): Promise<void> {
    const { store, judges } = this.#runtime;
    const { budgets, health } = this.#throttle;
    const name = modelName(model);
    const judge = judges.find(({ models }) => models?.includes(model))?.name ?? "";
    const ledgers = budgets.ledgersOf(gathered.map(({ tenantId }) => tenantId));
    if (health.allowance(name) === 0) return;
    const permit = health.permit(name);
    const owner = { key: randomUUID(), model: name, judge };
    const opened = await openBatch(store, owner, gathered, ledgers).catch((error) => {
      permit.unused();
      throw error;
    });
    if (!opened) return permit.unused();

    const { batch, calls } = opened;
    const requests = calls.map(({ request }) => request);
    const id = await this.#transfer((options) =>
      model.batchApi.submit(batch.ticket, requests, options),
    );
    if (this.#stopped.aborted) return;
    if (!(id instanceof ModelError)) {
      permit.answered();
      return this.#noteId(batch, id);
    }

    const isPassing = id.retryable || isRefusal(id.code);
    if (isPassing) permit.failed({ ...id, message: `A batch was not taken. ${id.message}` });
    else {
      permit.answered();
      this.#report(name, "was refused, so its calls are made one by one, at the full price", id);
    }
    // It may have arrived all the same, which only a poll can tell.
    if (id.code === "unavailable") return;
    const next = id.retryable ? "again" : isPassing ? "forgotten" : "direct";
    await this.#close(batch, () => ({ spent: NOTHING, next }));
    await this.#remove(model, batch);
  }

  /** Looks at the batches whose turn it is, or at all. Resolves to the wait until the next turn. */
  async poll(all: boolean): Promise<number> {
    const { store } = this.#runtime;
    let waitMs = Infinity;
    for (const { key, revision, value } of await store.readState({ prefix: BATCH_PREFIX })) {
      if (this.#stopped.aborted) break;
      const batch = value as unknown as Batch;
      const now = await store.now();
      const ageMs = now - batch.ticket.submittedAt;
      const model = this.#modelOf(batch);
      if (model && (all || batch.pollAt <= now)) {
        waitMs = Math.min(waitMs, pollAgainMs(ageMs));
        const later = { ...batch, pollAt: now + pollAgainMs(ageMs) } as unknown as Json;
        if (!(await store.writeState([{ key, expected: revision, value: later }]))) continue;
        await (batch.isClosed ? this.#remove(model, batch) : this.#collect(model, batch, ageMs));
      } else if (model) waitMs = Math.min(waitMs, batch.pollAt - now);
      if (ageMs < MAX_BATCH_AGE_MS || this.#stopped.aborted) continue;
      await this.#close(batch, () => LOST);
      await updateBatch(store, batch, () => undefined);
    }
    return waitMs;
  }

  #modelOf({ judge, model }: Batch): BatchModel | undefined {
    const { judges } = this.#runtime;
    return [...judges.filter(({ name }) => name === judge), ...judges]
      .flatMap(({ models = [] }) => models.filter(isBatchModel))
      .find((each) => modelName(each) === model);
  }

  async #collect(model: BatchModel, batch: Batch, ageMs: number): Promise<void> {
    const { ticket } = batch;
    const state: BatchState | ModelError = await this.#transfer((options) =>
      model.batchApi.poll(ticket, options),
    );
    if (this.#stopped.aborted) return;
    if (state instanceof ModelError) {
      if (!state.retryable) this.#report(batch.model, "could not be read, and waits", state);
      return;
    }
    const id = ticket.id ?? (state.status === "absent" ? undefined : state.id);
    if (id && !ticket.id) await this.#noteId(batch, id);
    if (state.status === "running" || (state.status === "absent" && ageMs < ARRIVAL_MS)) return;
    await this.#close(batch, (call, index) => {
      if (state.status === "ended") return this.#fateOf(model, call, state.outcomes[index]);
      return id ? LOST : { spent: NOTHING, next: "again" };
    });
    await this.#remove(model, { ...batch, ticket: { ...ticket, id } });
  }

  #fateOf(model: JudgeModel, call: BatchedCall, reply: ModelReply | ModelError | undefined): Fate {
    if (reply instanceof ModelError) return { spent: NOTHING, next: "direct" };
    if (typeof reply?.text !== "string") return LOST;
    const { bounds } = this.#throttle;
    const spent = bounds.spentOn(model, call.allowed, reply, true);
    bounds.check(call.bound, spent);
    return { spent, next: { reply, costUsd: spent.usd ?? null } };
  }

  #noteId(batch: Batch, id: string): Promise<void> {
    const ticket = { ...batch.ticket, id };
    return updateBatch(this.#runtime.store, batch, (stored) => ({ ...stored, ticket }));
  }

  async #close(batch: Batch, fateOf: Parameters<typeof closeBatch>[2]): Promise<void> {
    const { store, clock } = this.#runtime;
    const delayMs = lookAgainMs(await closeBatch(store, batch, fateOf));
    if (delayMs <= MAX_PICK_UP_MS)
      this.pickedUpBy = Math.max(this.pickedUpBy, clock.now() + delayMs);
  }

  /** A batch stays in the store until this has worked, so a later poll tries again. */
  async #remove(model: BatchModel, batch: Batch): Promise<void> {
    const failure = await this.#transfer((options) => model.batchApi.remove(batch.ticket, options));
    if (this.#stopped.aborted) return;
    if (!failure) await updateBatch(this.#runtime.store, batch, () => undefined);
    else if (!failure.retryable) this.#report(batch.model, "could not be deleted there", failure);
  }

  /** Never rejects, and ends in time even if the model ignores its signal. */
  async #transfer<Value>(
    act: (options: { signal: AbortSignal }) => Promise<Value>,
  ): Promise<Value | ModelError> {
    const deadline = new Deadline(this.#runtime.clock, TRANSFER_MS);
    const controller = new AbortController();
    const stop = (): void => {
      controller.abort();
      deadline.dispose();
    };
    this.#stopped.addEventListener("abort", stop);
    try {
      this.#stopped.throwIfAborted();
      const value = await deadline.race(runAsJudge(() => act({ signal: controller.signal })));
      return deadline.passed ? new ModelError("unavailable", "It timed out.") : (value as Value);
    } catch (error) {
      if (error instanceof ModelError) return error;
      return new ModelError("unavailable", `Its batchApi threw ${kindOf(error)}.`);
    } finally {
      stop();
      this.#stopped.removeEventListener("abort", stop);
    }
  }

  #report(model: string, what: string, { message }: ModelError): void {
    this.#runtime.report(
      new SpotcheckError("judge-failed", `A batch for ${model} ${what}. ${message}`),
    );
  }
}
