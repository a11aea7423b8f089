import { HOUR_MS, SECOND_MS } from "../../contracts/clock.js";
import { type Fate, fate } from "../../contracts/decision.js";
import type { RecordedRun } from "../../contracts/run.js";
import type { ConversationKey } from "../../contracts/store/history.js";
import type { Admission, AdmissionStatus } from "../../contracts/store/queue.js";
import type { Count } from "../../contracts/store/records.js";
import type { Needs } from "../../host/runtime.js";
import { noteConversations } from "../../stores/conversation-notes.js";
import type { Pass } from "../gates/gates.js";
import { sampleFraction } from "../gates/sampling.js";
import { capsFor, type NamedCap, paceShare, priorityCaps } from "./caps.js";

export type AdmitterNeeds = Needs<"store" | "clock" | "judges" | "options">;

const DEMAND_REFRESH_MS = 10 * SECOND_MS;

const ADMITTED = fate("admitted", "The run is stored, and queued for each judge.");
const PRIORITY = fate(
  "admitted",
  "The run is queued as a priority, outside the sample.",
  "priority",
);
const DUPLICATE = fate("duplicate", "A run with this tenant and id was admitted before.");
const PACED = fate(
  "capped",
  "Demand is above maxScoresPerHour, so the sample is thinned to spread the slots over the hour.",
  "paced",
);
/** A paced-out run still goes to the store, which alone can tell that it is a duplicate. */
const NO_SLOT = [{ option: "paceCap", key: "paced", limit: 0 }];

type Planned = Omit<Admission, "caps"> & { readonly caps: readonly NamedCap[] };

function capped({ caps, run }: Planned): Fate {
  if (caps === NO_SLOT) return PACED;
  const limits = caps.map(({ option, limit }) => `${option} is ${limit}`).join(", and ");
  return fate("capped", `No slot is left in this hour: ${limits}.`, run.origin);
}

function fateOf(planned: Planned, status: AdmissionStatus | undefined): Fate {
  if (status === "capped") return capped(planned);
  if (status === "duplicate") return DUPLICATE;
  return planned.run.origin ? PRIORITY : ADMITTED;
}

interface Decided {
  readonly run: RecordedRun;
  readonly fate: Fate;
}

export interface Candidate {
  readonly run: RecordedRun;
  readonly pass: Pass;
}

/** Decides which sampled runs get a slot, and stores those. */
export class Admitter {
  readonly #runtime: AdmitterNeeds;
  readonly #demand = new Map<string, readonly Count[]>();
  #demandReadAt = -Infinity;
  /** An hour before that, on the store's clock. */
  #demandFrom = 0;

  constructor(runtime: AdmitterNeeds) {
    this.#runtime = runtime;
  }

  /** Gives each run's fate, and the run as the store was given it. */
  async admit(candidates: readonly Candidate[]): Promise<Decided[]> {
    const { store, clock } = this.#runtime;
    const shares = await this.#shares(candidates);
    const admissions = candidates.map((each) => this.#plan(each, shares.get(each) ?? 1));
    const statuses = await store.admit(admissions);

    const cut = admissions.flatMap(({ run, caps }, index) => {
      const key = statuses[index] === "capped" && caps !== NO_SLOT && this.#conversationOf(run);
      return key ? { ...key, cut: true as const } : [];
    });
    await noteConversations(store, cut, clock.now());
    return admissions.map((planned, index) => ({
      run: planned.run,
      fate: fateOf(planned, statuses[index]),
    }));
  }

  #plan({ run, pass }: Candidate, share: number): Planned {
    const { options, judges } = this.#runtime;
    const sampleKey = this.#conversationOf(run)?.conversationId ?? run.id;
    const isSampled = share === 1 ? pass.rate > 0 : sampleFraction(sampleKey) < pass.rate * share;
    const isPriority = pass.isPicked && (!isSampled || pass.wasCapped);
    const caps = capsFor(options, run.tenantId, run.agentName);
    const waiting =
      run.conversationId === undefined
        ? []
        : judges.filter(({ scope }) => scope === "conversation");
    // A sampled conversation's result must stay in the sample, whichever turn comes last.
    const ofWhole = isPriority && isSampled ? [] : waiting.map(({ name }) => name);
    return {
      judges: judges.filter((judge) => !waiting.includes(judge)).map(({ name }) => name),
      ...(ofWhole.length > 0 && {
        conversation: { judges: ofWhole, idleMs: options.conversationIdle },
      }),
      ...(isPriority
        ? {
            run: { ...run, origin: "priority" },
            caps: priorityCaps(caps, options.priorityShare),
            inclusionProbability: 1,
          }
        : { run, caps: isSampled ? caps : NO_SLOT, inclusionProbability: pass.rate * share }),
    };
  }

  /** The run's conversation, if its turns are to be in or out together. */
  #conversationOf({ tenantId, conversationId }: RecordedRun): ConversationKey | undefined {
    const { options, judges } = this.#runtime;
    const isWhole =
      options.sampleBy === "conversation" || judges.some(({ scope }) => scope === "conversation");
    return isWhole && conversationId !== undefined ? { tenantId, conversationId } : undefined;
  }

  /** What pacing lets through. A conversation keeps the share that its first turn met. */
  async #shares(candidates: readonly Candidate[]): Promise<Map<Candidate, number>> {
    const { store, clock, options } = this.#runtime;
    const shares = new Map<Candidate, number>();
    const turns: { candidate: Candidate; news: ConversationKey & { share: number } }[] = [];
    for (const candidate of options.paceCap ? candidates : []) {
      const { tenantId, agentName } = candidate.run;
      const caps = capsFor(options, tenantId, agentName);
      if (candidate.pass.rate === 0 || caps.length === 0 || caps.some(({ limit }) => limit === 0))
        continue;
      const share = paceShare(options, tenantId, agentName, await this.#countsOf(tenantId));
      const key = this.#conversationOf(candidate.run);
      if (key) turns.push({ candidate, news: { ...key, share } });
      else shares.set(candidate, share);
    }
    const notes = await noteConversations(
      store,
      turns.map(({ news }) => news),
      clock.now(),
    );
    for (const [index, { candidate }] of turns.entries())
      shares.set(candidate, notes[index]?.share ?? 1);
    return shares;
  }

  async #countsOf(tenantId: string): Promise<readonly Count[]> {
    const { store, clock } = this.#runtime;
    if (Math.abs(clock.now() - this.#demandReadAt) >= DEMAND_REFRESH_MS) {
      this.#demandFrom = (await store.now()) - HOUR_MS;
      this.#demand.clear();
      this.#demandReadAt = clock.now();
    }
    const counts =
      this.#demand.get(tenantId) ?? (await store.counts({ tenantId, from: this.#demandFrom }));
    this.#demand.set(tenantId, counts);
    return counts;
  }
}
