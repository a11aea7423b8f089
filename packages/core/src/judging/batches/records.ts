import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../contracts/clock.js";
import type { BatchTicket } from "../../contracts/judge/batch-api.js";
import type { Usage } from "../../contracts/run.js";
import type { Store } from "../../contracts/store/store.js";
import { type StateUpdate, stateKey, updateState } from "../../stores/update-state.js";
import type { Bound, Spent } from "../spending/bounds.js";
import { amountOf, type LedgerRef } from "../spending/budgets.js";
import type { Held } from "../spending/held.js";
import { current, hold, type Ledger, NO_AMOUNT, plus, settle } from "../spending/ledger.js";
import type { BatchedReply } from "../spending/meter.js";

// What the store knows of batches. A batch opens in one write and closes in one, each of which
// covers its calls' slips and its budgets, so a crash finds no step half done. No prompt is stored.

/** Providers end a batch within a day. This leaves room for workers that were down meanwhile. */
export const MAX_BATCH_AGE_MS = 7 * DAY_MS;
export const BATCH_PREFIX = stateKey("batch", "");

/** Tells a job what has become of one of its calls. Past `until`, the call may be gathered again. */
export interface Slip extends Held {
  /** When the call was first gathered. */
  readonly since: number;
  /** Tells this gathering of it from any other. */
  readonly id: string;
  readonly paid?: BatchedReply;
  /** The batch gave no reply, so the job calls the model itself. */
  readonly direct?: true;
}

export interface Batch {
  readonly v: 1;
  readonly model: string;
  /** A judge that has the model, since two of one name may be on different accounts. */
  readonly judge: string;
  readonly ticket: BatchTicket;
  readonly pollAt: number;
  /** Only the provider's copies are left to delete. */
  readonly isClosed?: true;
}

export interface BatchedCall {
  /** Of its slip. */
  readonly key: string;
  readonly id: string;
  readonly tenantId: string;
  readonly allowed: Usage;
  readonly bound: Bound;
}

/** Kept apart from the batch, which is read far more often. */
interface Contents {
  readonly calls: readonly BatchedCall[];
  readonly ledgers: readonly LedgerRef[];
}

/** `"again"`: a later batch takes it. `"forgotten"`: the same, but nobody should wait for that. */
export interface Fate {
  readonly spent: Spent;
  readonly next: BatchedReply | "direct" | "again" | "forgotten";
}

type Entry = Slip | Batch | Contents | Ledger;
type Write = NonNullable<StateUpdate<Entry, unknown>["writes"]>[number];

const batchKey = (key: string): string => stateKey("batch", key);
const contentsKey = (key: string): string => stateKey("batch-calls", key);

/** A job cannot be woken, so it looks for its reply ever less often. */
export function lookAgainMs(waitedMs: number): number {
  return Math.min(5 * MINUTE_MS, Math.max(2 * SECOND_MS, waitedMs / 2));
}

export function pollAgainMs(ageMs: number): number {
  return Math.min(MINUTE_MS, Math.max(SECOND_MS, Math.ceil(ageMs / 4)));
}

const pays = (ledger: LedgerRef, call: BatchedCall): boolean =>
  (ledger.tenantId ?? call.tenantId) === call.tenantId;

/** Stores a batch of those calls that are still wanted and fit their budgets, if any do. */
export async function openBatch<Call extends BatchedCall>(
  store: Store,
  { key, ...owner }: Pick<Batch, "model" | "judge"> & { key: string },
  gathered: readonly Call[],
  ledgers: readonly LedgerRef[],
): Promise<{ batch: Batch; calls: Call[] } | undefined> {
  const now = await store.now();
  const until = now + MAX_BATCH_AGE_MS;
  const keys = [...gathered, ...ledgers].map((each) => each.key);
  return updateState(store, keys, (entries: ReadonlyMap<string, Entry>) => {
    const books = new Map(
      ledgers.map((ref) => [ref, current(entries.get(ref.key) as Ledger | undefined, now)]),
    );
    const drawnOn = new Set<LedgerRef>();
    const writes: Write[] = [];
    const calls = gathered.filter((call) => {
      const slip = entries.get(call.key) as Slip | undefined;
      if (slip?.id !== call.id) return false;
      const reservation = { ...amountOf(call.bound), id: key, at: until };
      const after = [...books]
        .filter(([ref]) => pays(ref, call))
        .map(([ref, ledger]) => [ref, hold(ledger, ref.budget, reservation)] as const);
      const fits = after.every(([, ledger]) => ledger);
      for (const [ref, ledger] of fits ? after : []) {
        books.set(ref, ledger as Ledger);
        drawnOn.add(ref);
      }
      const value = { ...slip, until: fits ? until : now };
      writes.push({ key: call.key, tenantId: call.tenantId, value });
      return fits;
    });
    if (calls.length === 0) return { answer: undefined, writes };

    const ticket = { key, size: calls.length, submittedAt: now };
    const batch: Batch = { v: 1, ...owner, ticket, pollAt: now + pollAgainMs(0) };
    const contents = {
      calls: calls.map(({ key, id, tenantId, allowed, bound }) => ({
        key,
        id,
        tenantId,
        allowed,
        bound,
      })),
      ledgers: [...drawnOn],
    };
    writes.push({ key: batchKey(key), value: batch }, { key: contentsKey(key), value: contents });
    for (const ref of drawnOn) writes.push({ ...ref, value: books.get(ref) });
    return { answer: { batch, calls }, writes };
  });
}

/** Changes a batch, if it is still there. */
export function updateBatch(
  store: Store,
  { ticket }: Batch,
  change: (batch: Batch) => Batch | undefined,
): Promise<void> {
  const key = batchKey(ticket.key);
  return updateState(store, [key], (batches: ReadonlyMap<string, Batch>) => ({
    answer: undefined,
    writes: [...batches.values()].map((batch) => ({ key, value: change(batch) })),
  }));
}

function slipAfter(slip: Slip, { next }: Fate, now: number): Slip | undefined {
  if (next === "forgotten") return undefined;
  if (next === "again") return { ...slip, until: now };
  return { ...slip, until: now, ...(next === "direct" ? { direct: true } : { paid: next }) };
}

/**
 * Gives each call its fate, and turns the reservations into what was spent. Only the first to close
 * a batch does so. Resolves to the longest that one of its calls has waited.
 */
export async function closeBatch(
  store: Store,
  { ticket }: Batch,
  fateOf: (call: BatchedCall, index: number) => Fate,
): Promise<number> {
  const own = [batchKey(ticket.key), contentsKey(ticket.key)] as const;
  const [entry] = await store.readState({ keys: [own[1]] });
  if (!entry) return 0;
  const { calls, ledgers } = entry.value as unknown as Contents;
  const ended = calls.map((call, index) => ({ ...call, fate: fateOf(call, index) }));
  const now = await store.now();
  const keys = [...own, ...[...calls, ...ledgers].map(({ key }) => key)];

  return updateState(store, keys, (entries: ReadonlyMap<string, Entry>) => {
    if (!entries.has(own[1])) return { answer: 0 };
    const writes: Write[] = [
      { key: own[0], value: { ...(entries.get(own[0]) as Batch), isClosed: true } },
      { key: own[1], value: undefined },
    ];
    let waitedMs = 0;
    // What was erased meanwhile has no slip or ledger, and gets none.
    for (const { key, id, tenantId, fate } of ended) {
      const slip = entries.get(key) as Slip | undefined;
      if (slip?.id !== id) continue;
      writes.push({ key, tenantId, value: slipAfter(slip, fate, now) });
      waitedMs = Math.max(waitedMs, now - slip.since);
    }
    for (const ref of ledgers.filter(({ key }) => entries.has(key))) {
      const spent = ended
        .filter((call) => pays(ref, call))
        .reduce((sum, { bound, fate }) => plus(sum, amountOf(bound, fate.spent)), NO_AMOUNT);
      const ledger = current(entries.get(ref.key) as Ledger, now);
      writes.push({ ...ref, value: settle(ledger, ticket.key, spent, now) });
    }
    return { answer: waitedMs, writes };
  });
}
