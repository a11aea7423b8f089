import { randomUUID } from "node:crypto";
import { MINUTE_MS, SECOND_MS } from "../../contracts/clock.js";
import type { Budget } from "../../contracts/options/options.js";
import type { Needs } from "../../host/runtime.js";
import { type StateUpdate, updateState } from "../../stores/update-state.js";
import {
  type Amount,
  ceilingsOf,
  current,
  fit,
  fitsIn,
  type Ledger,
  NO_AMOUNT,
  plus,
  settle,
  spareCalls,
} from "./ledger.js";
import { Postponed } from "./postponed.js";

/** How long a job waits for calls in flight to settle, and for a spent budget. */
const BUSY_DELAY_MS = 500;
const SPENT_DELAY_MS = 5 * MINUTE_MS;
/** Calls are put on one tab for this long. A fleet takes turns to open them, and its calls wait. */
const TAB_MS = 5 * SECOND_MS;

export const usedUp = (): Postponed => new Postponed("A budget is used up.", SPENT_DELAY_MS, true);

export type AccountNeeds = Needs<"store" | "clock" | "options">;

/** One reservation in the ledger, on which several calls of this process draw. */
interface Tab {
  readonly id: string;
  /** The options under which it was opened. */
  readonly options: unknown;
  readonly closesAt: number;
  /** Whether it was opened for more than one call. */
  readonly hasSpare: boolean;
  left: Amount;
  spent: Amount;
  calls: number;
  unsettled: number;
}

/**
 * One budget, as this process draws on it. Far from a ceiling, busy processes would queue up to
 * write the ledger twice for each call, so each reserves for several calls at once. Calls come in
 * waves, so such a tab stays open between them, until `closeUnused`.
 */
export class Account {
  readonly #runtime: AccountNeeds;
  readonly #key: string;
  readonly #tenantId: string | undefined;
  readonly #onQuiet: () => void;
  #tab: Tab | undefined;
  #waiting = 0;
  #unsettled = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    runtime: AccountNeeds,
    key: string,
    tenantId: string | undefined,
    onQuiet: () => void,
  ) {
    this.#runtime = runtime;
    this.#key = key;
    this.#tenantId = tenantId;
    this.#onQuiet = onQuiet;
  }

  /** Resolves to a way to say what the call cost. Throws `Postponed` if it does not fit now. */
  async reserve(budget: Budget, amount: Amount): Promise<(spent: Amount) => Promise<void>> {
    this.#unsettled++;
    // An open tab need not wait for the write that settles the one before.
    const tab = this.#draw(amount) ?? (await this.#awaitTab(budget, amount));
    return async (spent) => {
      tab.spent = plus(tab.spent, spent);
      tab.left = plus(plus(tab.left, amount), spent, -1);
      const isDone = --tab.unsettled === 0 && !(this.#tab === tab && tab.hasSpare);
      if (!isDone) return this.#leave();
      if (this.#tab === tab) this.#tab = undefined;
      await this.#inTurn(() => this.#settle(tab)).finally(() => this.#leave());
    };
  }

  /** Whether it has no call under way, and no tab open. */
  get isIdle(): boolean {
    return this.#unsettled === 0 && !this.#tab;
  }

  /** Settles a tab that was kept open for calls that did not come. */
  closeUnused(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#tab?.unsettled === 0) await this.#close();
    });
  }

  /** Draws no more on the open tab. If it has calls under way, the last of them settles it. */
  async #close(): Promise<void> {
    const tab = this.#tab;
    this.#tab = undefined;
    if (tab?.unsettled === 0) await this.#settle(tab);
  }

  #settle({ id, spent }: Tab): Promise<void> {
    return this.#update((ledger, now) => ({
      answer: undefined,
      value: settle(ledger, id, spent, now),
    }));
  }

  async #awaitTab(budget: Budget, amount: Amount): Promise<Tab> {
    this.#waiting++;
    try {
      return await this.#inTurn(async () => this.#draw(amount) ?? this.#open(budget, amount));
    } catch (error) {
      this.#leave();
      throw error;
    } finally {
      this.#waiting--;
    }
  }

  #draw(amount: Amount): Tab | undefined {
    const { clock, options } = this.#runtime;
    const tab = this.#tab;
    if (!tab || tab.options !== options || clock.now() >= tab.closesAt) return undefined;
    if (!fitsIn(amount, tab.left)) return undefined;
    tab.left = plus(tab.left, amount, -1);
    tab.calls++;
    tab.unsettled++;
    return tab;
  }

  async #open(budget: Budget, amount: Amount): Promise<Tab> {
    const { clock, options } = this.#runtime;
    const ceilings = ceilingsOf(budget);
    const id = randomUUID();
    const closesAt = clock.now() + TAB_MS;
    const lapseMs = TAB_MS + options.judgeTimeout + MINUTE_MS;
    const wantedSpare = 2 * (this.#waiting - 1 + (this.#tab?.calls ?? 0));
    await this.#close();

    const left = await this.#update<Amount | Postponed>((ledger, now) => {
      const fits = ceilings.map((ceiling) => fit(ledger, ceiling, amount));
      if (fits.includes("spent")) {
        return { answer: usedUp(), value: { ...ledger, budget, wanted: amount } };
      }
      if (fits.includes("batched")) {
        return { answer: new Postponed("Batches hold the rest of a budget.", MINUTE_MS, true) };
      }
      if (fits.includes("busy")) {
        const delayMs = BUSY_DELAY_MS * (1 + Math.random());
        return { answer: new Postponed("The rest of a budget is reserved.", delayMs) };
      }
      const calls = Math.min(wantedSpare, spareCalls(ledger, ceilings, amount));
      const spare = plus(NO_AMOUNT, amount, calls);
      const open = [...ledger.open, { ...plus(amount, spare), id, at: now + lapseMs }];
      return { answer: spare, value: { ...ledger, budget, open } };
    });
    if (left instanceof Postponed) throw left;
    const hasSpare = fitsIn(amount, left);
    this.#tab = { id, options, closesAt, hasSpare, left, spent: NO_AMOUNT, calls: 1, unsettled: 1 };
    return this.#tab;
  }

  async #update<Answer>(
    rule: (ledger: Ledger, now: number) => { answer: Answer; value?: Ledger },
  ): Promise<Answer> {
    const { store } = this.#runtime;
    const [key, tenantId, now] = [this.#key, this.#tenantId, await store.now()];
    return updateState(store, [key], (ledgers: ReadonlyMap<string, Ledger>) => {
      const { answer, value } = rule(current(ledgers.get(key), now), now);
      // Nothing is written for a tenant who was erased while a call was open.
      const isGone = !ledgers.has(key) && value?.budget === undefined;
      const writes = value && !isGone ? [{ key, tenantId, value }] : [];
      return { answer, writes } satisfies StateUpdate<Ledger, Answer>;
    });
  }

  /** One at a time, so that this process's calls do not compete with each other. */
  #inTurn<Value>(task: () => Promise<Value>): Promise<Value> {
    const done = this.#turn.then(task);
    this.#turn = done.catch(() => {});
    return done;
  }

  #leave(): void {
    if (--this.#unsettled === 0) this.#onQuiet();
  }
}
