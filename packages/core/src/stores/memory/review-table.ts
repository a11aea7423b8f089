import type { RunKey } from "../../contracts/run.js";
import { storeHash } from "../store-hash.js";
import { entryOf } from "./entry-of.js";

/** Labels or test set entries, by run. Past `maxRuns`, those of the earliest run go. */
export class ReviewTable<Item extends RunKey> {
  readonly byRun = new Map<string, Map<string, Item>>();
  readonly #maxRuns: number;

  constructor(maxRuns: number) {
    this.#maxRuns = maxRuns;
  }

  /** Replaces the run's item of the same name. */
  put(name: string, item: Item): void {
    const items = entryOf(this.byRun, storeHash(item.tenantId, item.runId), () => new Map());
    items.set(name, Object.freeze({ ...item }));
    if (this.byRun.size <= this.#maxRuns) return;
    const [earliest = ""] = this.byRun.keys();
    this.byRun.delete(earliest);
  }

  delete(name: string, { tenantId, runId }: RunKey): boolean {
    const hash = storeHash(tenantId, runId);
    const items = this.byRun.get(hash);
    const existed = items?.delete(name) ?? false;
    if (items?.size === 0) this.byRun.delete(hash);
    return existed;
  }

  list({ tenantId, runId }: Partial<RunKey>): Item[] {
    if (tenantId !== undefined && runId !== undefined) {
      return [...(this.byRun.get(storeHash(tenantId, runId))?.values() ?? [])];
    }
    return [...this.byRun.values()]
      .flatMap((items) => [...items.values()])
      .filter((item) => (tenantId ?? item.tenantId) === item.tenantId)
      .filter((item) => (runId ?? item.runId) === item.runId);
  }
}
