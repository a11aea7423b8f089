import { randomUUID } from "node:crypto";
import { MINUTE_MS, SECOND_MS } from "../../contracts/clock.js";
import type { Json } from "../../contracts/json.js";
import { versionOf } from "../../contracts/judge/judge.js";
import type { OnlineEvaluationOptions, OptionsInput } from "../../contracts/options/options.js";
import { thresholdFor } from "../../contracts/options/overrides.js";
import type { Policy, PolicyFilter } from "../../contracts/policy.js";
import type { JudgeVersion } from "../../contracts/status.js";
import type { Needs } from "../../host/runtime.js";
import { storeHash } from "../../stores/store-hash.js";
import { stateKey, updateState } from "../../stores/update-state.js";
import {
  type AlertOptions,
  alertOptionsOf,
  type Bid,
  choosesPolicy,
  outbids,
  RANKS,
  type StoredPolicy,
} from "./policy.js";

const MEMBERS = stateKey("fleet", "member", "");
const POLICIES = stateKey("fleet", "policy", "");
const CHECK_IN_MS = 25 * SECOND_MS;
/** A process that has not checked in for this long is gone. */
const GONE_MS = 2 * MINUTE_MS;
const FORGOTTEN_MS = 10 * MINUTE_MS;

/** An enabled instance, as the others see it. Stored as shared state. */
export interface Member extends Bid {
  readonly v: 1;
  readonly judges: readonly JudgeVersion[];
  /** False if it only admits. */
  readonly works: boolean;
  readonly at: number;
}

export interface FleetSettings {
  readonly works: boolean;
  readonly follows: boolean | "unless-set";
  /** The options as they were written. */
  readonly input: OptionsInput | undefined;
}

/** The policies in force. */
export interface Policies {
  has(judge: string | null): boolean;
  /** Changes whenever any threshold does. */
  readonly thresholds: unknown;
  /** This instance's options, with the judge's policy laid over them. */
  optionsFor(judge: string | null | undefined): OnlineEvaluationOptions;
}

/** What the processes on one store know of each other: their judges, and whose policy counts. */
export class Fleet {
  readonly #runtime: Needs<"store" | "judges" | "options">;
  readonly #settings: FleetSettings;
  readonly #key = `${MEMBERS}${randomUUID()}`;
  #chooses: boolean;
  /** True after `configure` has chosen a policy, which is then the newest. */
  #isRenewed = false;
  #own: Member | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(runtime: Needs<"store" | "judges" | "options">, settings: FleetSettings) {
    this.#runtime = runtime;
    this.#settings = settings;
    this.#chooses = choosesPolicy(settings.input ?? {});
  }

  noteChanges(changes: OptionsInput): void {
    this.#isRenewed ||= choosesPolicy(changes);
    this.#chooses ||= this.#isRenewed;
  }

  /** Tells the others of this process, and bids for its judges' policy, unless it just did. */
  checkIn(): Promise<void> {
    return this.#inTurn(async () => {
      const now = await this.#runtime.store.now();
      if (this.#isRenewed || Math.abs(now - (this.#own?.at ?? -Infinity)) >= CHECK_IN_MS) {
        await this.#join(now);
      }
    });
  }

  leave(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#own) await this.#write([{ key: this.#key, value: undefined }]);
    });
  }

  /** The processes that are running. */
  async members(): Promise<Member[]> {
    const now = await this.#runtime.store.now();
    return [...(await this.#readAll()).values()].filter(({ at }) => now - at < GONE_MS);
  }

  /** The judges of the running processes that take jobs, this one included. */
  async workers(): Promise<JudgeVersion[]> {
    const own = this.#settings.works && this.#runtime.options.enabled ? this.#judges() : [];
    const others = (await this.members()).flatMap(({ works, judges }) => (works ? judges : []));
    const all = [...own, ...others].map((one) => [`${one.judge}\0${one.version}`, one] as const);
    return [...new Map(all).values()];
  }

  async policies(): Promise<Policies> {
    const entries = await this.#runtime.store.readState({ prefix: POLICIES });
    return this.#laidOver(entries.map(({ value }) => value as unknown as StoredPolicy));
  }

  /** For reading: the options that this instance chose or, if it chose none, those in force. */
  async standards(): Promise<Policies> {
    return this.#chooses ? this.#laidOver([]) : this.policies();
  }

  #laidOver(stored: StoredPolicy[]): Policies {
    const { options } = this.#runtime;
    stored.sort((a, b) => a.rank - b.rank || a.heldAt - b.heldAt);
    const laidOver = (policy: AlertOptions): OnlineEvaluationOptions => ({
      ...options,
      scoresPerFalseAlert: undefined,
      ...policy,
    });
    const byJudge = new Map<unknown, OnlineEvaluationOptions>();
    for (const { judge, options: policy } of stored) {
      for (const key of [judge, undefined]) byJudge.set(key, laidOver(policy));
    }
    return {
      has: (judge) => byJudge.has(judge),
      get thresholds() {
        const marksOf = (own: AlertOptions): string =>
          JSON.stringify([own.lowScoreThreshold, own.tenants, own.agents]);
        const usual = marksOf(alertOptionsOf(options));
        const others = stored.map(({ judge, options: policy }) => [judge, marksOf(policy)]);
        return [usual, others.filter(([, marks]) => marks !== usual).sort()];
      },
      optionsFor: (judge) => byJudge.get(judge) ?? options,
    };
  }

  async policy({ tenantId, agentName = "", judge }: PolicyFilter): Promise<Policy> {
    const options = (await this.policies()).optionsFor(judge);
    const { minSampleSize, evaluationWindow, alertScope, lowScoreRule, regressionAlerts } = options;
    return {
      lowScoreThreshold: thresholdFor(options, tenantId, agentName),
      ...{ minSampleSize, evaluationWindow, alertScope, lowScoreRule, regressionAlerts },
    };
  }

  async #join(now: number): Promise<void> {
    const { works } = this.#settings;
    const follows = this.#settings.follows === true || (this.#settings.follows && !this.#chooses);
    const isRenewed = this.#isRenewed;
    this.#isRenewed = false;
    const options = alertOptionsOf(this.#runtime.options);
    const policyId = storeHash(JSON.stringify(options));
    const all = await this.#readAll();
    all.delete(this.#key);
    const others = [...all.values()].filter(({ at }) => now - at < GONE_MS);
    // A process of the old release that restarts during a rollout must not count as the newest.
    const twin = [this.#own, ...others].find((member) => member?.policyId === policyId);
    const newest = Math.max(now, ...others.map(({ since }) => since + 1));
    const bid = {
      policyId,
      rank: follows ? RANKS.follows : RANKS[this.#chooses ? "chosen" : "defaults"],
      since: twin && !isRenewed ? twin.since : newest,
    };
    const own: Member = { v: 1, ...bid, judges: this.#judges(), works, at: now };
    const forgotten = [...all].filter(([, { at }]) => now - at >= FORGOTTEN_MS);
    await this.#write([
      { key: this.#key, value: own as unknown as Json },
      ...forgotten.map(([key]) => ({ key, value: undefined })),
    ]);
    await this.#bid(bid, options, others, now);
    this.#own = own;
  }

  #bid(bid: Bid, options: AlertOptions, others: readonly Member[], now: number): Promise<void> {
    const keyOf = (judge: string): string => `${POLICIES}${storeHash(judge)}`;
    const names = this.#runtime.judges.map(({ name }) => name);
    const isHeld = ({ judge, policyId, rank }: StoredPolicy): boolean =>
      others.some(
        (other) =>
          other.policyId === policyId &&
          other.rank >= rank &&
          other.judges.some((one) => one.judge === judge),
      );
    return updateState<StoredPolicy, void>(this.#runtime.store, names.map(keyOf), (policies) => ({
      answer: undefined,
      writes: names.flatMap((judge) => {
        const standing = policies.get(keyOf(judge));
        const isOwn = standing?.policyId === bid.policyId && standing.rank === bid.rank;
        const writes = isOwn
          ? now - standing.heldAt >= CHECK_IN_MS || bid.since > standing.since
          : !standing || outbids(bid, standing, isHeld(standing), now);
        const value: StoredPolicy = { v: 1, ...bid, judge, options, heldAt: now };
        return writes ? { key: keyOf(judge), value } : [];
      }),
    }));
  }

  #judges(): JudgeVersion[] {
    return this.#runtime.judges.map((judge) => ({ judge: judge.name, version: versionOf(judge) }));
  }

  async #readAll(): Promise<Map<string, Member>> {
    const entries = await this.#runtime.store.readState({ prefix: MEMBERS });
    return new Map(entries.map(({ key, value }) => [key, value as unknown as Member]));
  }

  #write(writes: readonly { key: string; value: Json | undefined }[]): Promise<void> {
    const keys = writes.map(({ key }) => key);
    return updateState(this.#runtime.store, keys, () => ({ answer: undefined, writes }));
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(task);
    this.#turn = done.catch(() => {});
    return done;
  }
}
