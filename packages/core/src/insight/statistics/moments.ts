import type { Interval } from "../../contracts/summary.js";
import { betaLowerBound } from "./beta.js";

/** Sums over independent weighted values `x` from 0 to 1. */
export interface Moments {
  w: number;
  wx: number;
  ww: number;
  wwx: number;
  wwxx: number;
}

export function noMoments(): Moments {
  return { w: 0, wx: 0, ww: 0, wwx: 0, wwxx: 0 };
}

export function addValue(moments: Moments, x: number, w: number): void {
  moments.w += w;
  moments.wx += w * x;
  moments.ww += w * w;
  moments.wwx += w * w * x;
  moments.wwxx += w * w * x * x;
}

export function addMoments(moments: Moments, more: Moments): void {
  moments.w += more.w;
  moments.wx += more.wx;
  moments.ww += more.ww;
  moments.wwx += more.wwx;
  moments.wwxx += more.wwxx;
}

/** The moments of 1 - x. */
function mirrored({ w, wx, ww, wwx, wwxx }: Moments): Moments {
  return { w, wx: w - wx, ww, wwx: ww - wwx, wwxx: ww - 2 * wwx + wwxx };
}

function lowerBound(sample: Moments): number {
  const padded = { ...sample };
  addValue(padded, 0, sample.ww / sample.w);
  const { w, wx, ww, wwx, wwxx } = padded;
  const mean = wx / w;
  return betaLowerBound(mean, (wwxx - 2 * mean * wwx + mean * mean * ww) / (w * w + ww));
}

/**
 * A 95% interval for the mean, from 0 to 1. Each end adds one unseen value at that extreme, and
 * takes a percentile of the mean's Bayesian bootstrap (Gaffke's bound), through the beta
 * distribution with the same two moments. For unweighted passes and fails, that is exactly the
 * Clopper-Pearson interval. Unlike a t interval, it does not collapse when all values are equal.
 */
export function meanInterval(moments: Moments): Interval {
  return { low: lowerBound(moments), high: 1 - lowerBound(mirrored(moments)) };
}
