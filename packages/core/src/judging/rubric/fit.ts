/**
 * What gives way first in a prompt that is too long: `delegated` (sub-agents' steps), then `bulk`
 * (tool results), `history` (earlier turns) and `briefing` (system prompt, context). The `core` is
 * the request and the answer.
 */
export type Weight = "delegated" | "bulk" | "history" | "briefing" | "core";

/** One piece of a prompt. Only `text` is ever clipped. */
export interface Block {
  readonly open: string;
  readonly text: string;
  readonly close: string;
  readonly weight: Weight;
}

export interface Fitted {
  readonly text: string;
  /** What is missing from `text`. Absent when nothing is. */
  readonly clipped?: { readonly chars: number; readonly omittedItems: number };
}

/** Room for either marker, with any count. */
const MARKER_CHARS = 32;
const BULK_FLOOR_CHARS = 600;
const FLOOR_CHARS = 200;
const CORE_FLOOR_CHARS = 2 * MARKER_CHARS;
/** A huge request must leave some room for what the agent did about it. */
const CORE_SHARE = 0.8;

interface Slot {
  readonly block: Block;
  /** The most that the block's text may take. */
  chars: number;
  omitted: boolean;
}

const sizeOf = ({ block, chars }: Slot): number => block.open.length + chars + block.close.length;
const totalOf = (slots: Slot[]): number => slots.reduce((sum, slot) => sum + sizeOf(slot), 0);

/** Cuts the longest slots to one common length, not below `floor`. Returns what is still over. */
function level(slots: Slot[], excess: number, floor: number): number {
  if (excess <= 0) return excess;
  const longest = slots.filter(({ chars }) => chars > floor).sort((a, b) => b.chars - a.chars);
  let ceiling = floor;
  let sum = 0;
  for (const [index, { chars }] of longest.entries()) {
    sum += chars;
    ceiling = Math.max(floor, Math.floor((sum - excess) / (index + 1)));
    if (ceiling >= (longest[index + 1]?.chars ?? floor)) break;
  }
  let left = excess;
  for (const slot of longest.filter(({ chars }) => chars > ceiling)) {
    left -= slot.chars - ceiling;
    slot.chars = ceiling;
  }
  return left;
}

/** Leaves out whole slots, oldest first. Returns what is still over. */
function omit(slots: Slot[], weights: Weight[], excess: number): number {
  let left = excess;
  for (const [index, slot] of slots.entries()) {
    if (left <= 0) break;
    if (!weights.includes(slot.block.weight)) continue;
    slot.omitted = true;
    // Neighbouring gaps share one marker.
    const gaps = [slots[index - 1], slots[index + 1]].filter((near) => near?.omitted).length;
    left += (1 - gaps) * MARKER_CHARS - sizeOf(slot);
  }
  return left;
}

/** The start and the end, since errors and conclusions tend to come last. */
function endsOf(text: string, chars: number): [string, string] {
  const tail = Math.floor(chars / 3);
  return [
    text.slice(0, chars - tail).replace(/[\ud800-\udbff]$/, ""),
    text.slice(text.length - tail).replace(/^[\udc00-\udfff]/, ""),
  ];
}

function write(slots: Slot[]): Fitted {
  const clipped = { chars: 0, omittedItems: 0 };
  let text = "";
  let gap = 0;
  for (const [index, { block, chars, omitted }] of slots.entries()) {
    if (omitted) {
      clipped.chars += block.text.length;
      clipped.omittedItems++;
      gap++;
      if (slots[index + 1]?.omitted) continue;
      text += `<omitted items="${gap}"/>\n`;
      gap = 0;
    } else if (chars < block.text.length) {
      const [head, tail] = endsOf(block.text, chars - MARKER_CHARS);
      const cut = block.text.length - head.length - tail.length;
      clipped.chars += cut;
      text += `${block.open}${head}<clipped chars="${cut}"/>${tail}${block.close}`;
    } else {
      text += block.open + block.text + block.close;
    }
  }
  return clipped.chars + clipped.omittedItems > 0 ? { text, clipped } : { text };
}

/** Joins the blocks in at most `maxChars`, which must hold the tags of the `core` blocks. */
export function fit(blocks: readonly Block[], maxChars: number): Fitted {
  const slots = blocks.map((block) => ({ block, chars: block.text.length, omitted: false }));
  if (totalOf(slots) <= maxChars) return write(slots);

  const only = (...weights: Weight[]): Slot[] =>
    slots.filter(({ block }) => weights.includes(block.weight));
  const core = only("core");
  const coreRoom = Math.max(maxChars * CORE_SHARE, maxChars - totalOf(slots) + totalOf(core));
  level(core, totalOf(core) - Math.floor(coreRoom), CORE_FLOOR_CHARS);

  let excess = level(only("delegated"), totalOf(slots) - maxChars, FLOOR_CHARS);
  excess = level(only("bulk"), omit(slots, ["delegated"], excess), BULK_FLOOR_CHARS);
  excess = level(only("bulk", "history"), excess, FLOOR_CHARS);
  // The briefing is what many rubrics grade against, so old turns go before it is cut to a stub.
  const briefing = only("briefing");
  const spare = totalOf(briefing) - Math.floor((maxChars - totalOf(core)) / 2);
  const cut = Math.min(excess, spare);
  excess -= cut - level(briefing, cut, FLOOR_CHARS);
  excess = omit(slots, ["bulk", "history"], excess);
  excess = omit(slots, ["briefing"], level(briefing, excess, FLOOR_CHARS));
  level(core, excess, CORE_FLOOR_CHARS);
  return write(slots);
}
