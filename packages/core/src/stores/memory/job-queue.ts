import type { ClaimRequest, QueueRow } from "../../contracts/store/queue.js";
import { entryOf } from "./entry-of.js";
import { firstOf } from "./first-of.js";
import { SortedList } from "./sorted-list.js";

export interface QueuedJob {
  readonly id: number;
  readonly tenantId: string;
  readonly judge: string;
  /** Change it only while the job is out of the queue. */
  version: string | undefined;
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

const workOf = ({ judge, version }: Pick<QueuedJob, "judge" | "version">): string =>
  version === undefined ? judge : `${judge}\0${version}`;

/** The kinds of work that a claim takes. With no versions, it takes only what asks for none. */
function worksOf({ judges, versions }: Extract<ClaimRequest, { judges: unknown }>): Set<string> {
  const asked = judges.map((judge, index) => workOf({ judge, version: versions?.[index] }));
  return new Set([...judges, ...asked]);
}

/** A row for each kind of work among the jobs. */
export function queueRows(jobs: Iterable<QueuedJob>, now: number): QueueRow[] {
  const rows = new Map<string, { -readonly [Key in keyof QueueRow]: QueueRow[Key] }>();
  for (const job of jobs) {
    const { judge, version, dueAt, waitsAs } = job;
    const row = entryOf(rows, workOf(job), () => ({
      judge,
      ...(version !== undefined && { version }),
      ...{ due: 0, leased: 0, delayed: 0, held: 0, oldestDueMs: 0 },
    }));
    row[dueAt <= now ? "due" : waitsAs]++;
    row.oldestDueMs = Math.max(row.oldestDueMs, now - dueAt);
  }
  return [...rows.values()];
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
    const lanes = this.#due.get(workOf(job));
    const lane = lanes?.byTenant.get(job.tenantId);
    if (!lanes || !lane?.jobs.delete(job) || lane.jobs.size > 0) return;
    lanes.byTenant.delete(job.tenantId);
    lanes.byTurn.delete(lane);
    if (lanes.byTenant.size === 0) this.#due.delete(workOf(job));
  }

  /** Removes and returns the jobs that a claim gets. `among` has those of the runs that it names. */
  take(request: ClaimRequest, now: number, among?: Iterable<Job>): Job[] {
    const works = "judges" in request ? worksOf(request) : new Set<string>();
    if (among) {
      const due = firstOf(
        among,
        request.limit,
        (job) => job.dueAt <= now && works.has(workOf(job)),
      );
      for (const job of due) this.delete(job);
      return due;
    }
    this.#moveDue(now);
    const taken: Job[] = [];
    while (taken.length < request.limit) {
      const job = "judges" in request ? this.#next(works) : this.#dueBy(now - request.overdueMs);
      if (!job) break;
      this.delete(job);
      taken.push(job);
    }
    return taken;
  }

  #moveDue(now: number): void {
    for (let job = this.#waiting.first; job && job.dueAt <= now; job = this.#waiting.first) {
      const { tenantId } = job;
      const lanes = entryOf(this.#due, workOf(job), () => ({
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
  #next(works: ReadonlySet<string>): Job | undefined {
    const all = [...works].flatMap((work) => this.#due.get(work) ?? []);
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
