import type { VNode } from "preact";

/** A bar filled from 0 to 1. The figures are in the text beside it. */
export function Meter({ share, isBad = false }: { share: number; isBad?: boolean }): VNode {
  const width = share > 0 ? Math.min(100, Math.max(1.5, share * 100)) : 0;
  return (
    <svg class={isBad ? "meter low" : "meter"} height="6" aria-hidden="true">
      <rect class="track" width="100%" height="6" rx="3" />
      <rect width={`${width}%`} height="6" rx="3" />
    </svg>
  );
}
