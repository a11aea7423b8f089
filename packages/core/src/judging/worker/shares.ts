import type { Judge } from "../../contracts/judge/judge.js";
import type { RecordedRun } from "../../contracts/run.js";
import type { Answer } from "../rubric/ask.js";
import type { Meter, Spending } from "../spending/meter.js";
import { Postponed } from "../spending/postponed.js";
import { shareOf } from "../together/divide.js";
import { groupOf, type Member } from "../together/group.js";
import { sharedCall } from "../together/shared-call.js";
import type { Attempted } from "./attempt.js";
import { readThrown, type Setback } from "./outcome.js";

/** One judge's part of a shared call. With neither an answer nor a setback, it has to ask alone. */
export interface Share {
  readonly spending: Spending;
  readonly model?: string | undefined;
  readonly latencyMs: number;
  readonly answer?: Answer;
  readonly setback?: Setback;
}

/** What came of a shared call. */
export interface Round {
  /** By judge. */
  readonly shares: ReadonlyMap<string, Share>;
  /** False if the call failed, and should be shared again. */
  readonly isFinal: boolean;
  /** For when the shares are stored. */
  readonly afterwards?: (() => Promise<void>) | undefined;
}

export interface Tried {
  readonly ended: Attempted | Postponed;
  readonly meter: Meter;
  /** The keys of the requests in batches that it waits for. */
  readonly awaited?: readonly string[] | undefined;
  /** Deletes what batches hold for it. */
  readonly afterwards?: (() => Promise<void>) | undefined;
}

/** Tries a stand-in for these judges, with their timeout and on their account. */
export type TryFor = (names: readonly string[], standIn: Judge) => Promise<Tried>;

/** A smaller request may get past these. */
const TOO_MUCH_AT_ONCE = ["prompt-too-long", "bad-request", "over-budget", "cache-miss"];

/** Makes the call, and divides what came of it. Undefined if these judges cannot share one. */
export async function callTogether(
  members: readonly Member[],
  run: RecordedRun,
  tryFor: TryFor,
): Promise<Round | Postponed | undefined> {
  const call = sharedCall(members, run);
  if (!call) return undefined;
  const first = members[0] as Member;
  const { id, model } = groupOf(first);
  let read: Pick<Share, "answer" | "setback">[] | undefined;
  const { ended, meter, afterwards } = await tryFor(
    members.map(({ name }) => name),
    {
      name: id,
      async evaluate(_, { generate }) {
        const reply = await generate(model, call.request);
        read = members.map((member) => {
          try {
            return { answer: call.read(reply, member) };
          } catch (error) {
            return { setback: readThrown(error) };
          }
        });
        return { skip: "" };
      },
    },
  );
  if (read?.some(({ answer }) => answer)) await meter.remember();

  // A judge turns to its fallback only when it asks alone.
  const hasFallback = (first.models?.length ?? 0) > 1;
  const isWait = ended instanceof Postponed;
  if (isWait && (ended.forBatch || !hasFallback)) return ended;
  const setback = !isWait && ended.outcome.status === "failed" ? (ended as Setback) : undefined;
  const code = setback?.outcome.code ?? "";
  const goApart = hasFallback || TOO_MUCH_AT_ONCE.includes(code);
  const shares = members.map(({ name }, index): [string, Share] => {
    const own = read?.[index] ?? (setback && { setback });
    return [
      name,
      {
        spending: shareOf(meter.spending, index, members.length),
        model: meter.model,
        latencyMs: isWait ? 0 : ended.latencyMs,
        ...((own?.answer || !goApart) && own),
      },
    ];
  });
  const isFinal = Boolean(read) || goApart || code === "timeout";
  return { shares: new Map(shares), isFinal, afterwards };
}
