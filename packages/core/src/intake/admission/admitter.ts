import { HOUR_MS, SECOND_MS } from "../../contracts/clock.js";
import { type Fate, fate } from "../../contracts/decision.js";
import type { RecordedRun } from "../../contracts/run.js";
import type { Admission } from "../../contracts/store/queue.js";
import type { Count } from "../../contracts/store/records.js";
import type { Needs } from "../../host/runtime.js";
import { sampleFraction } from "../gates/sampling.js";
import { capsFor, type NamedCap, paceShare } from "./caps.js";

export type AdmitterNeeds = Needs<"store" | "clock" | "judges" | "options">;

const DEMAND_REFRESH_MS = 10 * SECOND_MS;

const ADMITTED = fate("admitted", "The run is stored, and queued for each judge.");
const DUPLICATE = fate("duplicate", "A run with this tenant and id was admitted before.");
const PACED = fate(
  "capped",
  "Demand is above maxScoresPerHour, so the sample is thinned to spread the slots over the hour.",
  "paced",
);
/** A paced-out run still goes to the store, which alone can tell that it is a duplicate. */
const NO_SLOT = [{ option: "paceCap", key: "paced", limit: 0 }];

function capped(caps: readonly NamedCap[]): Fate {
  if (caps === NO_SLOT) return PACED;
  const limits = caps.map(({ option, limit }) => `${option} is ${limit}`).join(", and ");
  return fate("capped", `No slot is left in this hour: ${limits}.`);
}

export interface Candidate {
  readonly run: RecordedRun;
  /** The rate at which it was sampled. */
  readonly rate: number;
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

  async admit(candidates: readonly Candidate[]): Promise<Fate[]> {
    const { store, options } = this.#runtime;
    const judges = this.#runtime.judges.map((judge) => judge.name);
    const admissions: (Admission & { caps: readonly NamedCap[] })[] = [];

    for (const { run, rate } of candidates) {
      const caps = capsFor(options, run.tenantId, run.agentName);
      const share =
        options.paceCap && caps.length > 0 && caps.every((cap) => cap.limit > 0)
          ? paceShare(options, run.tenantId, run.agentName, await this.#countsOf(run.tenantId))
          : 1;
      const pacedOut = share < 1 && sampleFraction(run.id) >= rate * share;
      admissions.push({
        run,
        judges,
        caps: pacedOut ? NO_SLOT : caps,
        inclusionProbability: rate * share,
      });
    }

    const statuses = await store.admit(admissions);
    return admissions.map(({ caps }, index) => {
      if (statuses[index] === "capped") return capped(caps);
      return statuses[index] === "admitted" ? ADMITTED : DUPLICATE;
    });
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
