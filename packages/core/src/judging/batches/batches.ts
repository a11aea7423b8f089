import { randomUUID } from "node:crypto";
import { SECOND_MS } from "../../contracts/clock.js";
import type { Json } from "../../contracts/json.js";
import { JudgeError } from "../../contracts/judge/judge-error.js";
import { type JudgeModel, type ModelRequest, modelName } from "../../contracts/judge/model.js";
import { requestKey } from "../../contracts/judge/response-cache.js";
import type { RunKey } from "../../contracts/run.js";
import { Chore, type ChoreNeeds } from "../../host/chore.js";
import type { Needs } from "../../host/runtime.js";
import { runKeyOf } from "../../stores/run-key.js";
import { storeError } from "../../stores/store-error.js";
import { usageAtMost } from "../spending/cost.js";
import { heldKey, heldRuns } from "../spending/held.js";
import type { BatchedReply } from "../spending/meter.js";
import { Postponed } from "../spending/postponed.js";
import type { Throttle } from "../spending/throttle.js";
import {
  type BatchModel,
  Courier,
  type CourierNeeds,
  type Gathered,
  isBatchModel,
} from "./courier.js";
import { lookAgainMs, pollAgainMs, type Slip } from "./records.js";

export type BatchNeeds = CourierNeeds & ChoreNeeds & Needs<"options" | "closing">;

/** Calls are gathered for this long, or up to these limits, which keep each write to the store small. */
const GATHER_MS = 30 * SECOND_MS;
const MAX_CALLS = 500;
const MAX_BYTES = 32 * 2 ** 20;

interface Gathering {
  readonly model: BatchModel;
  readonly calls: Gathered[];
  bytes: number;
}

/** One attempt's dealings with batches. */
export interface Visit {
  /** The reply, or undefined if the call should be made directly. Throws `Postponed` until then. */
  ask(model: JudgeModel, request: ModelRequest): Promise<BatchedReply | undefined>;
  /** The keys of the requests that it now waits for. */
  readonly awaited: string[];
  /** Whether it may have slips in the store. */
  hasSlips: boolean;
}

/**
 * Background calls to models with a `batchApi`. A job leaves a slip in the store and goes back to
 * the queue. When it is next claimed, its judge makes the same request, and the slip has the reply.
 */
export class Batches {
  readonly #runtime: BatchNeeds;
  readonly #throttle: Throttle;
  readonly #models: ReadonlySet<JudgeModel>;
  readonly #stopping = new AbortController();
  readonly #courier: Courier;
  readonly #gathering: Chore;
  readonly #sending: Chore;
  readonly #polling: Chore;
  readonly #gatherings = new Map<JudgeModel, Gathering>();
  readonly #full: Gathering[] = [];
  #pollsAll = false;

  constructor(runtime: BatchNeeds, throttle: Throttle) {
    this.#runtime = runtime;
    this.#throttle = throttle;
    this.#models = new Set(
      runtime.judges.flatMap(({ models = [] }) => models.filter(isBatchModel)),
    );
    this.#courier = new Courier(runtime, throttle, this.#stopping.signal);
    this.#sending = new Chore(runtime, async () => {
      for (let next = this.#full.shift(); next && this.#isOn; next = this.#full.shift()) {
        await runtime.background(this.#courier.send(next.model, next.calls));
        this.#polling.runIn(pollAgainMs(0));
      }
    });
    this.#gathering = new Chore(runtime, () => this.send());
    this.#polling = new Chore(runtime, async () => {
      const all = this.#pollsAll;
      this.#pollsAll = false;
      const waitMs = this.#isOn ? await this.#courier.poll(all) : Infinity;
      if (waitMs < Infinity) this.#polling.runIn(waitMs);
    });
  }

  get #isOn(): boolean {
    return this.#runtime.options.enabled && !this.#runtime.closing;
  }

  /** Aborts when the instance has closed. */
  get stopped(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Whether replies have come that held jobs are about to take. */
  get hasFreshReplies(): boolean {
    return this.#runtime.clock.now() <= this.#courier.pickedUpBy;
  }

  /** `before` is what the owner's last attempt waited for. Undefined if no model has batches. */
  visit(run: RunKey, owner: string, before: readonly string[] = []): Visit | undefined {
    if (this.#models.size === 0) return undefined;
    const unasked = new Set(before);
    const visit: Visit = {
      awaited: [],
      hasSlips: false,
      ask: async (model, request) => {
        if (!isBatchModel(model) || !this.#models.has(model)) return undefined;
        const id = requestKey(model, request);
        // A judge whose request differs each time would never find its reply, and send for ever.
        const mayGather = unasked.delete(id) || unasked.size === 0;
        visit.hasSlips = true;
        try {
          return await this.#ask(run, heldKey(run, "call", owner, id), model, request, mayGather);
        } catch (error) {
          if (error instanceof Postponed && error.forBatch) visit.awaited.push(id);
          if (error instanceof Postponed || error instanceof JudgeError) throw error;
          this.#runtime.report(storeError(error));
          throw new Postponed("The store is down.", SECOND_MS);
        }
      },
    };
    return visit;
  }

  /** Sends what has been gathered, without waiting for more. */
  async send(): Promise<void> {
    if (this.#models.size === 0) return;
    this.#full.push(...this.#gatherings.values());
    this.#gatherings.clear();
    await this.#sending.run();
  }

  /** Asks after every batch now. */
  async poll(): Promise<void> {
    if (this.#models.size === 0) return;
    this.#pollsAll = true;
    await this.#polling.run();
  }

  /** Takes up the batches that other processes left. */
  pollSoon(): void {
    this.#polling.runIn(pollAgainMs(0));
  }

  /** Whether waiting will bring any of these runs a reply. */
  async areComing(runs: Iterable<RunKey>): Promise<boolean> {
    const { health } = this.#throttle;
    if ([...this.#models].every((model) => health.isLongPaused(modelName(model)))) return false;
    const held = await heldRuns(this.#runtime.store);
    return [...runs].some((run) => held.has(runKeyOf(run)));
  }

  /** What is gathered but not sent is gathered again, once its slips lapse. */
  stop(): void {
    this.#stopping.abort();
    for (const chore of [this.#gathering, this.#sending, this.#polling]) void chore.stop();
  }

  async #ask(
    run: RunKey,
    key: string,
    model: BatchModel,
    request: ModelRequest,
    mayGather: boolean,
  ): Promise<BatchedReply | undefined> {
    const { store } = this.#runtime;
    const { bounds, budgets, health } = this.#throttle;
    const [entry] = await store.readState({ keys: [key] });
    const slip = entry?.value as Slip | undefined;
    if (slip ? slip.paid || slip.direct : !mayGather) return slip?.paid;
    const now = await store.now();
    const since = slip?.since ?? now;
    // In a flood, jobs that come back early would only keep the worker from gathering the rest.
    const crowd = (this.#gatherings.get(model)?.calls.length ?? 0) / MAX_CALLS;
    const wait = Postponed.forBatch(Math.max(lookAgainMs(now - since), crowd * GATHER_MS));
    if (slip && slip.until > now) {
      this.pollSoon();
      throw wait;
    }

    const { tenantId } = run;
    const write = (value: Slip | undefined): Promise<boolean> =>
      store.writeState([
        { key, tenantId, expected: entry?.revision, value: value as Json | undefined },
      ]);
    const allowed = usageAtMost(model, request);
    const call = {
      key,
      id: randomUUID(),
      tenantId,
      allowed,
      bound: bounds.of(model, allowed, true),
    };
    try {
      health.permit(modelName(model)).unused();
      await budgets.refuseIfSpent(tenantId, call.bound);
    } catch (error) {
      if (slip) await write(undefined);
      throw error;
    }
    if (await write({ v: 1, ...run, id: call.id, since, until: now + 2 * GATHER_MS })) {
      this.#gather(model, { ...call, request });
    }
    throw wait;
  }

  #gather(model: BatchModel, call: Gathered): void {
    const { maxRequests, maxBytes } = model.batchApi;
    const bytes = Buffer.byteLength(JSON.stringify(call.request));
    let gathering = this.#gatherings.get(model);
    if (
      gathering &&
      (gathering.calls.length >= Math.min(MAX_CALLS, maxRequests) ||
        gathering.bytes + bytes > Math.min(MAX_BYTES, maxBytes))
    ) {
      this.#full.push(gathering);
      this.#sending.runIn(0);
      gathering = undefined;
    }
    gathering ??= { model, calls: [], bytes: 0 };
    gathering.calls.push(call);
    gathering.bytes += bytes;
    this.#gatherings.set(model, gathering);
    this.#gathering.runIn(GATHER_MS);
  }
}
