// What the providers charge, by their documented rules. It shares no code with the product's prices.
import { createHash } from "node:crypto";
import { encode } from "gpt-tokenizer/encoding/o200k_base";

export const MINUTE_MS = 60_000;

interface Tariff {
  /** US dollars for a million tokens. */
  input: number;
  output: number;
  cacheRead: number;
  /** The shortest prefix that is cached, in tokens. */
  minCached: number;
  /** Before GPT-5.6, OpenAI caches every prompt for free, in steps of 128 tokens. */
  automatic?: boolean;
}

export const TARIFFS: Record<string, Tariff | undefined> = {
  "gpt-6-luna": { input: 0.1, output: 0.5, cacheRead: 0.01, minCached: 1024 },
  "gpt-5.4-mini": { input: 0.75, output: 4.5, cacheRead: 0.075, minCached: 1024, automatic: true },
  "claude-sonnet-5-5": { input: 2, output: 10, cacheRead: 0.1, minCached: 512 },
  "claude-haiku-4-5": { input: 1, output: 5, cacheRead: 0.1, minCached: 4096 },
};

/** A piece of a prompt. With `cacheMinutes`, it ends in a cache point. */
export interface Block {
  text: string;
  cacheMinutes?: number | undefined;
}

export interface Tokens {
  /** Cached tokens included. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWrite1h: number;
  output: number;
}

/** OpenAI's tokenizer stands in for Anthropic's too, which is not public. */
export const tokensOf = (text: string) => encode(text, { disallowedSpecial: new Set() });

export function priceOf(tariff: Tariff, tokens: Tokens, isBatched: boolean): number {
  const { input, cacheRead, cacheWrite, cacheWrite1h, output } = tokens;
  const atInputPrice =
    input - cacheRead - cacheWrite + 1.25 * (cacheWrite - cacheWrite1h) + 2 * cacheWrite1h;
  const usd = atInputPrice * tariff.input + cacheRead * tariff.cacheRead + output * tariff.output;
  return (usd / 1e6) * (isBatched ? 0.5 : 1);
}

function cachePoints(model: string, tariff: Tariff, blocks: readonly Block[]) {
  const prefix = createHash("sha1").update(model);
  const points: { key: string; tokens: number; minutes: number }[] = [];
  let tokens = 0;
  for (const { text, cacheMinutes } of blocks) {
    for (const piece of tariff.automatic ? tokensOf(text) : [text]) {
      prefix.update(`${piece},`);
      tokens += typeof piece === "string" ? tokensOf(piece).length : 1;
      const minutes = tariff.automatic ? tokens % 128 === 0 && 5 : cacheMinutes;
      if (minutes && tokens >= tariff.minCached) {
        points.push({ key: prefix.copy().digest("hex"), tokens, minutes });
      }
    }
  }
  return { input: tokens, points };
}

/** One account's prompt cache. */
export function promptCache() {
  const expiries = new Map<string, number>();

  /** Reads the longest live prefix, and writes up to the last point. A `cold` request finds none. */
  return (model: string, blocks: readonly Block[], at: number, cold: boolean) => {
    const tariff = TARIFFS[model] as Tariff;
    const { input, points } = cachePoints(model, tariff, blocks);
    const hit = cold ? undefined : points.findLast(({ key }) => (expiries.get(key) ?? 0) > at);
    const cacheRead = hit?.tokens ?? 0;
    const writtenTo = (last?: { tokens: number }) =>
      tariff.automatic ? 0 : Math.max(0, (last?.tokens ?? 0) - cacheRead);
    for (const { key, minutes } of points) expiries.set(key, at + minutes * MINUTE_MS);
    return {
      input,
      cacheRead,
      cacheWrite: writtenTo(points.at(-1)),
      cacheWrite1h: writtenTo(points.findLast(({ minutes }) => minutes === 60)),
    };
  };
}
