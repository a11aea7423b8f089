import type { VNode } from "preact";

export function Brand(): VNode {
  return (
    <span class="brand">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="11" />
        <path d="m7 12.5 3.4 3.4L17 9" />
      </svg>
      <span>Spotcheck</span>
    </span>
  );
}
