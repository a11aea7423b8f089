import type { Message, ToolCallPart, ToolResultPart, Usage } from "@spotcheck/core";
import type { AgentWork } from "./agent-work.js";
import { asMessages, fieldsIn } from "./values.js";

/** A tool call, and what became of it. */
export interface ToolUse {
  readonly call: ToolCallPart;
  readonly step: Step;
  isStarted: boolean;
  result?: ToolResultPart | undefined;
}

/** What a model was asked. */
export interface Asked {
  /** Up to the request, without the steps after it. */
  readonly messages: readonly unknown[];
  readonly tools: unknown;
  model: string | undefined;
}

/** One thing that an agent said, with the tools that it called. */
export interface Step {
  work: AgentWork;
  said: readonly Message[];
  readonly uses: ToolUse[];
  /** Absent where the program spoke, and no model. */
  readonly asked?: Asked | undefined;
  /** False for a side call, such as a router's: no tool ran for it, and no state took its words. */
  counts: boolean;
}

/** What the agents of one invocation share. A message may pass through many, and is one step. */
export class Ledger {
  usage: Usage | undefined;
  readonly passages = new Set<unknown>();
  /** By the object and by its id, since a state may copy a message or give it an id later. */
  readonly #known = new WeakMap<object, Step | null>();
  readonly #knownIds = new Map<unknown, Step | null>();
  readonly #uses = new Map<string, ToolUse[]>();

  /** Null for a message that was met before and is no step, and undefined for a new one. */
  stepOf(message: unknown): Step | null | undefined {
    const fields = fieldsIn(message);
    const known = this.#known.get(fields);
    return known === undefined ? this.#knownIds.get(fields.id) : known;
  }

  note(message: unknown, step: Step | null = this.stepOf(message) ?? null): void {
    const fields = fieldsIn(message);
    this.#known.set(fields, step);
    if (fields.id) this.#knownIds.set(fields.id, step);
  }

  /** The messages in a state are not news when a node returns them. */
  see(state: unknown): void {
    for (const value of [state, ...Object.values(fieldsIn(state))]) {
      for (const message of asMessages(value) ?? []) this.note(message);
    }
  }

  addUse(use: ToolUse): void {
    const { id = "" } = use.call;
    const uses = this.#uses.get(id);
    if (uses) uses.push(use);
    else this.#uses.set(id, [use]);
  }

  /** The latest call with this id. Ids may be reused, so the agent's own calls come first. */
  findUse(
    id: string | undefined,
    work: AgentWork,
    fits: (use: ToolUse) => boolean = () => true,
  ): ToolUse | undefined {
    const uses = this.#uses.get(id ?? "") ?? [];
    return uses.findLast((use) => use.step.work === work && fits(use)) ?? uses.findLast(fits);
  }
}
