import { randomUUID } from "node:crypto";
import type { BudgetUse } from "../../contracts/budget-use.js";
import { MINUTE_MS } from "../../contracts/clock.js";
import { JudgeError } from "../../contracts/judge/judge-error.js";
import { budgetFor } from "../../contracts/options/overrides.js";
import type { Runtime } from "../../host/runtime.js";
import { type StateUpdate, stateKey, updateState } from "../../stores/update-state.js";
import {
  type Amount,
  type Ceiling,
  ceilingsOf,
  current,
  fit,
  type Ledger,
  NANOS_PER_USD,
  settle,
  used,
} from "./ledger.js";
import { Postponed } from "./postponed.js";

const TOTAL_KEY = stateKey("budget", "total");
const TENANT_PREFIX = stateKey("budget", "tenant", "");
/** How long a job waits for calls in flight to settle, and for a spent budget. */
const BUSY_DELAY_MS = 500;
const SPENT_DELAY_MS = 5 * MINUTE_MS;

interface Account {
  readonly key: string;
  readonly tenantId: string | undefined;
  readonly ceilings: readonly Ceiling[];
}

type Opened = Account & { readonly ledger: Ledger };

/** The most that a call can cost. */
export interface Bound {
  readonly model: string;
  readonly tokens: number;
  readonly usd: number | undefined;
}

export interface Reservation {
  /** Replaces the reservation by what was spent. What is unknown stays as reserved. */
  settle(spent: { tokens?: number | undefined; usd?: number | undefined }): Promise<void>;
}

function toNanos(usd: number): number {
  // Rounded first, so that the noise of a float does not add a billionth.
  return Math.ceil(Math.round(usd * NANOS_PER_USD * 1000) / 1000);
}

function refuseHopeless(ceiling: Ceiling, bound: Bound, amount: Amount): void {
  const { option, unit, limit } = ceiling;
  if (unit === "nanos" && bound.usd === undefined) {
    throw new JudgeError(
      "over-budget",
      `${option} is set, but ${bound.model} has no known price. Give it one with prices({ overrides }).`,
    );
  }
  // A ceiling of 0 is a way to stop spending for now, so its jobs wait.
  if (limit > 0 && amount[unit] > limit) {
    const needed = unit === "nanos" ? `$${bound.usd?.toPrecision(2)}` : `${bound.tokens} tokens`;
    throw new JudgeError(
      "over-budget",
      `One call to ${bound.model} may take ${needed}, which is more than all of ${option}. Raise it, or lower maxOutputTokens.`,
    );
  }
}

function write(
  { key, tenantId }: Account,
  value: Ledger,
): { key: string; tenantId: string | undefined; value: Ledger } {
  return { key, tenantId, value };
}

function decide(
  accounts: readonly Opened[],
  reservation: Ledger["open"][number],
): StateUpdate<Ledger, Postponed | undefined> {
  const hasFit = ({ ledger, ceilings }: Opened, kind: string): boolean =>
    ceilings.some((ceiling) => fit(ledger, ceiling, reservation) === kind);

  const spentUp = accounts.filter((account) => hasFit(account, "spent"));
  if (spentUp.length > 0) {
    const wanted = { nanos: reservation.nanos, tokens: reservation.tokens };
    return {
      answer: new Postponed("A budget is used up.", SPENT_DELAY_MS, true),
      writes: spentUp.map((account) => write(account, { ...account.ledger, wanted })),
    };
  }
  if (accounts.some((account) => hasFit(account, "busy"))) {
    const delayMs = BUSY_DELAY_MS * (1 + Math.random());
    return { answer: new Postponed("The rest of a budget is reserved.", delayMs) };
  }
  return {
    answer: undefined,
    writes: accounts.map((account) =>
      write(account, { ...account.ledger, open: [...account.ledger.open, reservation] }),
    ),
  };
}

/** Ceilings on spending that hold across processes: reserve before a call, and settle after it. */
export class Budgets {
  readonly #runtime: Runtime;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  appliesTo(tenantId: string): boolean {
    return this.#accounts([undefined, tenantId]).length > 0;
  }

  idle(): Promise<unknown> {
    return this.#turn;
  }

  /** Throws `Postponed` if the call does not fit now. */
  async reserve(tenantId: string, bound: Bound): Promise<Reservation> {
    const accounts = this.#accounts([undefined, tenantId]);
    const amount = { tokens: bound.tokens, nanos: toNanos(bound.usd ?? 0) };
    for (const ceiling of accounts.flatMap(({ ceilings }) => ceilings)) {
      refuseHopeless(ceiling, bound, amount);
    }
    const id = randomUUID();
    const lapseMs = this.#runtime.options.judgeTimeout + MINUTE_MS;
    const refusal = await this.#update(accounts, (opened, now) =>
      decide(opened, { ...amount, id, at: now + lapseMs }),
    );
    if (refusal) throw refusal;

    return {
      settle: ({ tokens = amount.tokens, usd }) => {
        const spent = { tokens, nanos: usd === undefined ? amount.nanos : toNanos(usd) };
        return this.#update(accounts, (opened, now) => ({
          answer: undefined,
          writes: opened
            .filter(({ ledger }) => ledger.open.some((open) => open.id === id))
            .map((account) => write(account, settle(account.ledger, id, spent, now))),
        }));
      },
    };
  }

  /** Every ceiling with its use, or one tenant's. */
  async uses(tenantId?: string): Promise<BudgetUse[]> {
    const { store, options } = this.#runtime;
    const entries = await store.readState({ prefix: stateKey("budget", "") });
    const ledgers = new Map(entries.map(({ key, value }) => [key, value as unknown as Ledger]));
    const spenders = [...ledgers.keys()]
      .filter((key) => key.startsWith(TENANT_PREFIX))
      .map((key) => decodeURIComponent(key.slice(TENANT_PREFIX.length)));
    const owners = tenantId
      ? [tenantId]
      : [undefined, ...new Set([...Object.keys(options.tenants), ...spenders])];
    const now = await store.now();

    return this.#accounts(owners).flatMap((account) => {
      const ledger = current(ledgers.get(account.key), now);
      return account.ceilings.map((ceiling) => {
        const scale = ceiling.unit === "nanos" ? NANOS_PER_USD : 1;
        return {
          tenantId: account.tenantId ?? null,
          unit: ceiling.unit === "nanos" ? "usd" : "tokens",
          period: ceiling.period,
          limit: ceiling.limit / scale,
          used: used(ledger, ceiling) / scale,
          exhausted: ledger.wanted !== undefined && fit(ledger, ceiling, ledger.wanted) === "spent",
        };
      });
    });
  }

  /** The accounts that have a ceiling. Undefined stands for all tenants together. */
  #accounts(owners: readonly (string | undefined)[]): Account[] {
    const { options } = this.#runtime;
    return owners.flatMap((tenantId) => {
      const ceilings = ceilingsOf(tenantId ? budgetFor(options, tenantId) : options.budget);
      if (ceilings.length === 0) return [];
      return {
        key: tenantId ? stateKey("budget", "tenant", tenantId) : TOTAL_KEY,
        tenantId,
        ceilings,
      };
    });
  }

  /** One update at a time, so that this process's calls do not compete with each other. */
  #update<Answer>(
    accounts: readonly Account[],
    rule: (opened: Opened[], now: number) => StateUpdate<Ledger, Answer>,
  ): Promise<Answer> {
    const { store } = this.#runtime;
    const keys = accounts.map(({ key }) => key);
    const update = this.#turn.then(async () => {
      const now = await store.now();
      return updateState<Ledger, Answer>(store, keys, (ledgers) =>
        rule(
          accounts.map((account) => ({
            ...account,
            ledger: current(ledgers.get(account.key), now),
          })),
          now,
        ),
      );
    });
    this.#turn = update.catch(() => {});
    return update;
  }
}
