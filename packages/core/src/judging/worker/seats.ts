import { randomUUID } from "node:crypto";
import { SECOND_MS, sleep } from "../../contracts/clock.js";
import type { RecordedRun } from "../../contracts/run.js";
import type { Store } from "../../contracts/store/store.js";
import { storeRetryDelayMs } from "../../host/backoff.js";
import type { Needs } from "../../host/runtime.js";
import { storeError } from "../../stores/store-error.js";
import { updateState } from "../../stores/update-state.js";
import { type Held, heldKey } from "../spending/held.js";
import { Postponed } from "../spending/postponed.js";
import { groupOf, type Member } from "../together/group.js";
import { thoseWhoAsk, wouldAsk } from "../together/shared-call.js";
import { LEASE_MARGIN_MS } from "./job-rules.js";
import { callTogether, type Round, type Share, type TryFor } from "./shares.js";

export type SeatNeeds = Needs<"clock" | "options" | "closing" | "report">;

/** How soon a job looks again at a call that another process is making. */
const LOOK_AGAIN_MS = 300;

/** One judge's place in a shared call. Stored until that judge's job has ended. */
interface Seat extends Held {
  /** Tells the call from any other. */
  readonly call: string;
  /** Set while the call waits for a batch: those who are in it. */
  readonly batched?: readonly string[];
  readonly share?: Share | undefined;
}

/** Those of its siblings that have yet to judge the run. */
type Pending = (member: Member, run: RecordedRun) => Promise<readonly Member[]>;

const keyOf = ({ tenantId, id: runId }: RecordedRun, member: Member): string =>
  heldKey({ tenantId, runId }, "seat", groupOf(member).id, member.name);

/**
 * Lets the jobs of one run share a call, whichever workers claim them and whenever. The first takes
 * a seat for each in one step, and makes the call. All the shares are stored before any job ends,
 * so a crash after that loses none.
 */
export class Seats {
  readonly #runtime: SeatNeeds;
  readonly #store: Store;
  readonly #pending: Pending;
  /** The calls that this process is making, by run and group. */
  readonly #open = new Map<string, Promise<Round | Postponed | undefined>>();

  constructor(runtime: SeatNeeds, store: Store, pending: Pending) {
    this.#runtime = runtime;
    this.#store = store;
    this.#pending = pending;
  }

  /** A round that has a share for `member`. Undefined if it shares no call on this run. */
  async roundFor(
    member: Member,
    run: RecordedRun,
    tryFor: TryFor,
  ): Promise<Round | Postponed | undefined> {
    try {
      const [entry] = await this.#store.readState({ keys: [keyOf(run, member)] });
      const seat = entry?.value as Seat | undefined;
      if (seat?.share) return { shares: new Map([[member.name, seat.share]]), isFinal: true };
      if (!seat && !(await wouldAsk(member, run, this.#runtime.clock))) return undefined;

      const id = heldKey({ tenantId: run.tenantId, runId: run.id }, groupOf(member).id);
      const others = this.#open.get(id);
      const call = others ?? this.#call(member, run, seat, tryFor);
      this.#open.set(id, call);
      const round = await call.finally(() => others || this.#open.delete(id));
      if (!others || round instanceof Postponed || round?.shares.has(member.name)) return round;
      return new Postponed("The call was for others.", 0);
    } catch (error) {
      this.#runtime.report(storeError(error));
      return new Postponed("The store is down.", SECOND_MS);
    }
  }

  /** For when its job no longer needs its share. */
  leave(member: Member, run: RecordedRun): Promise<void> {
    const key = keyOf(run, member);
    return updateState(this.#store, [key], (seats) => ({
      answer: undefined,
      writes: seats.has(key) ? [{ key, value: undefined }] : [],
    }));
  }

  async #call(
    member: Member,
    run: RecordedRun,
    own: Seat | undefined,
    tryFor: TryFor,
  ): Promise<Round | Postponed | undefined> {
    const siblings = await this.#pending(member, run);
    // A batch's reply is found by its request, so the same judges must make it again.
    const wanted = own?.batched
      ? siblings.filter(({ name }) => own.batched?.includes(name))
      : await thoseWhoAsk(siblings, run, this.#runtime.clock);
    const call = randomUUID();
    const members = await this.#take(
      call,
      member,
      wanted.includes(member) ? wanted : [...wanted, member],
      run,
    );
    if (!Array.isArray(members)) return members;

    const round = await callTogether(members, run, tryFor);
    await this.#keep(call, members, run, round);
    if (round && "shares" in round) await round.afterwards?.().catch(() => {});
    return round;
  }

  /** Takes the seats that are free, unless that of `member` is not, or it would sit alone. */
  async #take(
    call: string,
    member: Member,
    wanted: readonly Member[],
    run: RecordedRun,
  ): Promise<Member[] | Postponed | undefined> {
    const { tenantId, id: runId } = run;
    const now = await this.#store.now();
    const until = now + this.#runtime.options.judgeTimeout + LEASE_MARGIN_MS;
    const keys = wanted.map((each) => keyOf(run, each));
    return updateState<Seat, Member[] | Postponed | undefined>(this.#store, keys, (seats) => {
      const own = seats.get(keyOf(run, member));
      const free = wanted.filter((each) => {
        const seat = seats.get(keyOf(run, each));
        // Those who wait for a batch keep to the call that they have paid for.
        return !seat || (!seat.share && seat.until <= now && (!seat.batched || own?.batched));
      });
      if (own && !free.includes(member)) {
        const answer = own.batched
          ? Postponed.forBatch(own.until - now)
          : new Postponed("Another worker is making the call.", own.share ? 0 : LOOK_AGAIN_MS);
        return { answer };
      }
      if (free.length < 2) return { answer: undefined };
      const value: Seat = { v: 1, tenantId, runId, call, until };
      return {
        answer: free,
        writes: free.map((each) => ({ key: keyOf(run, each), value, tenantId })),
      };
    });
  }

  /** Keeps trying while the store is down, so that a reply which was paid for is not lost. */
  async #keep(
    call: string,
    members: readonly Member[],
    run: RecordedRun,
    round: Round | Postponed | undefined,
  ): Promise<void> {
    const filled = (seat: Seat, name: string, now: number): Seat | undefined => {
      if (!(round instanceof Postponed)) {
        return round?.isFinal ? { ...seat, until: now, share: round.shares.get(name) } : undefined;
      }
      const batched = members.map((each) => each.name);
      return round.forBatch ? { ...seat, until: now + round.delayMs, batched } : undefined;
    };
    const keys = members.map((member) => keyOf(run, member));
    for (let failures = 1; ; failures++) {
      try {
        const now = await this.#store.now();
        return await updateState<Seat, void>(this.#store, keys, (seats) => ({
          answer: undefined,
          // A seat is gone if the run was erased meanwhile.
          writes: members.flatMap((member) => {
            const key = keyOf(run, member);
            const seat = seats.get(key);
            if (seat?.call !== call) return [];
            return { key, value: filled(seat, member.name, now), tenantId: run.tenantId };
          }),
        }));
      } catch (error) {
        if (this.#runtime.closing) throw error;
        this.#runtime.report(storeError(error));
        await sleep(this.#runtime.clock, storeRetryDelayMs(failures));
      }
    }
  }
}
