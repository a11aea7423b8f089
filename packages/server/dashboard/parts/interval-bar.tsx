import type { Interval } from "@spotcheck/core";
import type { VNode } from "preact";

interface Props {
  readonly value: number;
  readonly interval: Interval;
  readonly threshold?: number;
}

/** An estimate and its interval, on a track from 0 to 100. The figures are in the text beside it. */
export function IntervalBar({ value, interval: { low, high }, threshold }: Props): VNode {
  return (
    <svg class="interval-bar" height="20" aria-hidden="true">
      <rect class="track" width="100%" y="8" height="4" rx="2" />
      <rect class="band" x={`${low}%`} width={`${high - low}%`} y="4" height="12" rx="3" />
      {threshold !== undefined && (
        <line class="threshold" x1={`${threshold}%`} x2={`${threshold}%`} y1="0" y2="20" />
      )}
      <circle cx={`${value}%`} cy="10" r="4" />
    </svg>
  );
}
