import type { Usage } from "../../contracts/run.js";
import { addUsage } from "../../contracts/usage.js";
import type { Spending } from "../spending/meter.js";

/** Shares are multiples of the total's last binary digit, so they add up exactly in any order. */
function shareOfCost(usd: number, index: number, count: number): number {
  const step = 2 ** (Math.ceil(Math.log2(usd)) - 52);
  const even = step > 0 ? Math.floor(usd / count / step) * step : 0;
  return index > 0 ? even : usd - even * (count - 1);
}

function shareOfUsage(usage: Usage, index: number, count: number): Usage {
  const share = (tokens: number): number => Math.floor((tokens + count - 1 - index) / count);
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const [read, written] = [share(cacheReadTokens), share(cacheWriteTokens)];
  return addUsage(undefined, {
    inputTokens: share(inputTokens - cacheReadTokens - cacheWriteTokens) + read + written,
    outputTokens: share(outputTokens),
    cacheReadTokens: read,
    cacheWriteTokens: written,
  });
}

/** One of `count` even shares. */
export function shareOf({ usage, costUsd }: Spending, index: number, count: number): Spending {
  return {
    ...(usage && { usage: shareOfUsage(usage, index, count) }),
    costUsd: costUsd && shareOfCost(costUsd, index, count),
  };
}
