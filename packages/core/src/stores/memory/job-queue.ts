import type { ClaimRequest, QueueRow } from "../../contracts/store/queue.js";
import { entryOf } from "./entry-of.js";
import { SortedList } from "./sorted-list.js";

export interface QueuedJob {
  readonly id: number;
  readonly tenantId: string;
  readonly judge: string;
  /** Change it only while the job is out of the queue. */
  dueAt: number;
  /** What the job counts as until it is due. */
  waitsAs: "leased" | "delayed" | "held";
}

/** The due jobs of one judge for one tenant. */
interface Lane<Job extends QueuedJob> {
  readonly tenantId: string;
  readonly jobs: SortedList<Job>;
  turn: number;
}

interface Lanes<Job extends QueuedJob> {
  readonly byTenant: Map<string, Lane<Job>>;
  readonly byTurn: SortedList<Lane<Job>>;
}

const byDueTime = (a: QueuedJob, b: QueuedJob): number => a.dueAt - b.dueAt || a.id - b.id;
const byTurn = (a: { turn: number }, b: { turn: number }): number => a.turn - b.turn;

/** Orders pending jobs, so that a claim looks only at those that it takes. */
export class JobQueue<Job extends QueuedJob> {
  readonly #waiting = new SortedList<Job>(byDueTime);
  readonly #due = new Map<string, Lanes<Job>>();
  #turns = 0;

  add(job: Job): void {
    this.#waiting.add(job);
  }

  delete(job: Job): void {
    if (this.#waiting.delete(job)) return;
    const lanes = this.#due.get(job.judge);
    const lane = lanes?.byTenant.get(job.tenantId);
    if (!lanes || !lane?.jobs.delete(job) || lane.jobs.size > 0) return;
    lanes.byTenant.delete(job.tenantId);
    lanes.byTurn.delete(lane);
    if (lanes.byTenant.size === 0) this.#due.delete(job.judge);
  }

  /** Removes and returns the jobs that a claim gets. */
  take(request: ClaimRequest, now: number): Job[] {
    this.#moveDue(now);
    const taken: Job[] = [];
    while (taken.length < request.limit) {
      const job =
        "judges" in request ? this.#next(request.judges) : this.#dueBy(now - request.overdueMs);
      if (!job) break;
      this.delete(job);
      taken.push(job);
    }
    return taken;
  }

  rows(tenantId: string | undefined, now: number): QueueRow[] {
    this.#moveDue(now);
    const rows = new Map<string, { -readonly [Key in keyof QueueRow]: QueueRow[Key] }>();
    const empty = { due: 0, leased: 0, delayed: 0, held: 0, oldestDueMs: 0 };
    for (const job of this.#waiting.values()) {
      if ((tenantId ?? job.tenantId) !== job.tenantId) continue;
      entryOf(rows, job.judge, () => ({ judge: job.judge, ...empty }))[job.waitsAs]++;
    }
    for (const [judge, { byTenant }] of this.#due) {
      for (const lane of tenantId === undefined ? byTenant.values() : [byTenant.get(tenantId)]) {
        if (!lane?.jobs.first) continue;
        const row = entryOf(rows, judge, () => ({ judge, ...empty }));
        row.due += lane.jobs.size;
        row.oldestDueMs = Math.max(row.oldestDueMs, now - lane.jobs.first.dueAt);
      }
    }
    return [...rows.values()];
  }

  #moveDue(now: number): void {
    for (let job = this.#waiting.first; job && job.dueAt <= now; job = this.#waiting.first) {
      const { judge, tenantId } = job;
      const lanes = entryOf(this.#due, judge, () => ({
        byTenant: new Map(),
        byTurn: new SortedList<Lane<Job>>(byTurn),
      }));
      const lane = entryOf(lanes.byTenant, tenantId, () => ({
        tenantId,
        jobs: new SortedList<Job>(byDueTime),
        turn: this.#turns++,
      }));
      if (lane.jobs.size === 0) lanes.byTurn.add(lane);
      lane.jobs.add(job);
      this.#waiting.delete(job);
    }
  }

  /** The longest-due job of the tenant whose turn it is. That tenant goes to the back. */
  #next(judges: readonly string[]): Job | undefined {
    const all = judges.flatMap((judge) => this.#due.get(judge) ?? []);
    const [front] = all.flatMap((lanes) => lanes.byTurn.first ?? []).sort(byTurn);
    if (!front) return undefined;
    const heads: Job[] = [];
    for (const lanes of all) {
      const lane = lanes.byTenant.get(front.tenantId);
      if (!lane?.jobs.first) continue;
      heads.push(lane.jobs.first);
      lanes.byTurn.delete(lane);
      lane.turn = this.#turns++;
      lanes.byTurn.add(lane);
    }
    return heads.sort(byDueTime)[0];
  }

  #dueBy(time: number): Job | undefined {
    for (const { byTenant } of this.#due.values()) {
      for (const { jobs } of byTenant.values()) {
        if (jobs.first && jobs.first.dueAt <= time) return jobs.first;
      }
    }
    return undefined;
  }
}
