import type { BudgetUse } from "../../contracts/budget-use.js";
import { JudgeError } from "../../contracts/judge/judge-error.js";
import type { Budget } from "../../contracts/options/options.js";
import { budgetFor } from "../../contracts/options/overrides.js";
import { stateKey } from "../../stores/update-state.js";
import { Account, type AccountNeeds } from "./account.js";
import {
  type Amount,
  type Ceiling,
  ceilingsOf,
  current,
  fit,
  type Ledger,
  NANOS_PER_USD,
  NO_AMOUNT,
  used,
} from "./ledger.js";

const TOTAL_KEY = stateKey("budget", "total");
const TENANT_PREFIX = stateKey("budget", "tenant", "");

/** The most that a call can cost. */
export interface Bound {
  readonly model: string;
  readonly tokens: number;
  readonly usd: number | undefined;
}

export interface Reservation {
  /** Replaces the reservation by what was spent. What is unknown stays as reserved. */
  settle(spent: { tokens?: number | undefined; usd?: number | undefined }): Promise<unknown>;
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

const keyOf = (tenantId: string | undefined): string =>
  tenantId === undefined ? TOTAL_KEY : stateKey("budget", "tenant", tenantId);

function usesOf(tenantId: string | undefined, budget: Budget, ledger: Ledger): BudgetUse[] {
  return ceilingsOf(budget).map((ceiling) => {
    const scale = ceiling.unit === "nanos" ? NANOS_PER_USD : 1;
    return {
      tenantId: tenantId ?? null,
      unit: ceiling.unit === "nanos" ? "usd" : "tokens",
      period: ceiling.period,
      limit: ceiling.limit / scale,
      used: used(ledger, ceiling) / scale,
      exhausted: ledger.wanted !== undefined && fit(ledger, ceiling, ledger.wanted) === "spent",
    };
  });
}

/** Ceilings on spending that hold across processes: reserve before a call, and settle after it. */
export class Budgets {
  readonly #runtime: AccountNeeds;
  /** Those with a call under way. Undefined stands for all tenants together. */
  readonly #accounts = new Map<string | undefined, Account>();

  constructor(runtime: AccountNeeds) {
    this.#runtime = runtime;
  }

  appliesTo(tenantId: string | undefined): boolean {
    return [tenantId, undefined].some((owner) => ceilingsOf(this.#budgetOf(owner)).length > 0);
  }

  /** Throws `Postponed` if the call does not fit now. */
  async reserve(tenantId: string | undefined, bound: Bound): Promise<Reservation> {
    const amount = { tokens: bound.tokens, nanos: toNanos(bound.usd ?? 0) };
    const owners = [...new Set([tenantId, undefined])].filter((owner) => {
      const ceilings = ceilingsOf(this.#budgetOf(owner));
      for (const ceiling of ceilings) refuseHopeless(ceiling, bound, amount);
      return ceilings.length > 0;
    });
    const held: ((spent: Amount) => Promise<void>)[] = [];
    const settleAll = (spent: Amount): Promise<unknown> =>
      Promise.all(held.map((settle) => settle(spent)));
    try {
      for (const owner of owners) {
        held.push(await this.#accountOf(owner).reserve(this.#budgetOf(owner), amount));
      }
    } catch (error) {
      await settleAll(NO_AMOUNT);
      throw error;
    }
    return {
      settle: ({ tokens = amount.tokens, usd }) =>
        settleAll({ tokens, nanos: usd === undefined ? amount.nanos : toNanos(usd) }),
    };
  }

  /** Every ceiling with its use, or one tenant's. An instance that is off shows the workers' too. */
  async uses(tenantId?: string): Promise<BudgetUse[]> {
    const { store, options } = this.#runtime;
    const entries = await store.readState(
      tenantId ? { keys: [keyOf(tenantId)] } : { prefix: stateKey("budget", "") },
    );
    const ledgers = new Map(entries.map(({ key, value }) => [key, value as unknown as Ledger]));
    const spenders = [...ledgers.keys()]
      .filter((key) => key.startsWith(TENANT_PREFIX))
      .map((key) => decodeURIComponent(key.slice(TENANT_PREFIX.length)));
    const owners = tenantId
      ? [tenantId]
      : [undefined, ...new Set([...Object.keys(options.tenants), ...spenders])];
    const now = await store.now();

    return owners.flatMap((owner) => {
      const ledger = current(ledgers.get(keyOf(owner)), now);
      const own = usesOf(owner, this.#budgetOf(owner), ledger);
      if (own.length > 0 || options.enabled) return own;
      return usesOf(owner, ledger.budget ?? {}, ledger).filter((use) => use.used > 0);
    });
  }

  #budgetOf(tenantId: string | undefined): Budget {
    const { options } = this.#runtime;
    return tenantId === undefined ? options.budget : budgetFor(options, tenantId);
  }

  #accountOf(tenantId: string | undefined): Account {
    const account =
      this.#accounts.get(tenantId) ??
      new Account(this.#runtime, keyOf(tenantId), tenantId, () => this.#accounts.delete(tenantId));
    this.#accounts.set(tenantId, account);
    return account;
  }
}
