import { hash } from "node:crypto";
import { DAY_MS } from "../../contracts/clock.js";
import type { ModelRequest, ModelUsage } from "../../contracts/judge/model.js";

/** Where a request should ask its provider to cache all that came before. */
export interface CachePoints {
  /** At the end of `system`. */
  readonly system: boolean;
  /** After this many characters of `prompt`, which leaves text on both sides. 0 for none. */
  readonly promptChars: number;
}

const NONE: CachePoints = { system: false, promptChars: 0 };
const MAX_PREFIXES = 2000;
/** A write for an hour costs double, so three uses barely pay for it. */
const MIN_USES_IN_BATCH = 4;
/** The first batch may only have filled the cache for the second. */
const LOSING_BATCHES = 2;

function splitAt({ prompt, stableChars = 0 }: ModelRequest): number {
  const head = prompt.slice(0, stableChars);
  const canSplit = head.trim() && head.isWellFormed() && prompt.slice(head.length).trim();
  return stableChars > 0 && canSplit ? head.length : 0;
}

/** Providers put the schema before the instructions, so it is part of both prefixes. */
function prefixesOf(request: ModelRequest): [system: string, prompt: string] {
  const system = hash("sha1", JSON.stringify(request.schema) + request.system);
  return [system, hash("sha1", `${system}:${request.prompt.slice(0, splitAt(request))}`)];
}

function pointsOf(request: ModelRequest, [system, prompt]: readonly boolean[]): CachePoints {
  return {
    system: Boolean(system && request.system.trim()),
    promptChars: prompt ? splitAt(request) : 0,
  };
}

/** In input tokens: a read saves nine tenths of one, and a write adds a quarter or a whole one. */
function saving({ cacheReadTokens = 0, cacheWriteTokens = 0, ...usage }: ModelUsage): number {
  return 0.9 * cacheReadTokens - 0.25 * cacheWriteTokens - 0.75 * (usage.cacheWrite1hTokens ?? 0);
}

/**
 * A write to a provider's cache costs extra, so a prefix is marked only once it is seen to repeat.
 * One that is too short to cache may be marked too: providers ignore that, at no cost.
 */
export class CachePlanner {
  readonly #lifetimeMs: number | undefined;
  /** When each prefix was last sent, oldest first. */
  readonly #sentAt = new Map<string, number>();
  #losses = 0;
  #lastLossAt = 0;

  constructor(lifetimeMs: number | undefined) {
    this.#lifetimeMs = lifetimeMs;
  }

  /** Marks the prefixes that were last sent within the cache's lifetime. */
  forCall(request: ModelRequest, now: number): CachePoints {
    const lifetimeMs = this.#lifetimeMs;
    if (lifetimeMs === undefined) return NONE;
    const repeats = prefixesOf(request).map((prefix) => {
      const before = this.#sentAt.get(prefix);
      this.#sentAt.delete(prefix);
      this.#sentAt.set(prefix, now);
      return before !== undefined && now - before < lifetimeMs;
    });
    for (const oldest of this.#sentAt.keys()) {
      if (this.#sentAt.size <= MAX_PREFIXES) break;
      this.#sentAt.delete(oldest);
    }
    return pointsOf(request, repeats);
  }

  /** Marks the prefixes that several of the requests share. Nobody knows when a batch will run. */
  forBatch(requests: readonly ModelRequest[], now: number): CachePoints[] {
    const isLosing = this.#losses >= LOSING_BATCHES && now - this.#lastLossAt < DAY_MS;
    if (this.#lifetimeMs === undefined || isLosing) return requests.map(() => NONE);
    const prefixes = requests.map(prefixesOf);
    const uses = new Map<string, number>();
    for (const prefix of prefixes.flat()) uses.set(prefix, (uses.get(prefix) ?? 0) + 1);
    const isShared = (prefix: string): boolean => (uses.get(prefix) ?? 0) >= MIN_USES_IN_BATCH;
    return requests.map((request, index) =>
      pointsOf(request, prefixes[index]?.map(isShared) ?? []),
    );
  }

  /** Hits in a batch are not promised. Where batches keep losing by them, marks rest for a day. */
  noteBatch(usages: readonly ModelUsage[], now: number): void {
    const saved = usages.reduce((sum, usage) => sum + saving(usage), 0);
    if (saved > 0) this.#losses = 0;
    if (saved >= 0) return;
    this.#losses++;
    this.#lastLossAt = now;
  }
}
