import { isDeepStrictEqual } from "node:util";
import type { Json, Message, SubAgent, ToolCallPart, ToolResultPart } from "@spotcheck/core";
import { jsonIn } from "@spotcheck/core/adapter";
import type { Asked, Ledger, Step, ToolUse } from "./ledger.js";
import type { Ending } from "./outcome.js";
import type { Start } from "./start.js";
import {
  fieldsIn,
  isCommand,
  listOf,
  messagesIn,
  read,
  roleOf,
  textIn,
  upToRequest,
} from "./values.js";

/** A tool that is invoked without its call's id is matched among this many of the latest steps. */
const MAX_COMPARED = 32;

const partsOf = (messages: readonly Message[]): Message["parts"] =>
  messages.flatMap(({ parts }) => parts);
const callsIn = (messages: readonly Message[]): ToolCallPart[] =>
  partsOf(messages).filter((part) => part.type === "tool_call");
export const resultsIn = (messages: readonly Message[]): ToolResultPart[] =>
  partsOf(messages).filter((part) => part.type === "tool_call_response");
const isWaiting = ({ isStarted, result }: ToolUse): boolean => !isStarted && !result;

function openCallsIn(messages: readonly Message[]): ToolCallPart[] {
  const answered = new Set(resultsIn(messages).map(({ id }) => id));
  return callsIn(messages).filter(({ id }) => !answered.has(id));
}

/** What one agent did: the invocation itself, a graph inside it, or a tool. */
export class AgentWork {
  readonly ledger: Ledger;
  readonly start: Start;
  readonly isRoot: boolean;
  readonly steps: Step[] = [];
  /** In the order of their start. Those of a captured framework come ready-made. */
  readonly subAgents: (AgentWork | SubAgent)[] = [];
  /** The keys of the state that its nodes wrote, the latest last. */
  readonly written = new Set<string>();
  input: unknown;
  output: unknown;
  /** The graph that a chain ends with, and that so answers for it. */
  speaker: AgentWork | undefined;
  /** What a graph's first node saw, with whatever a checkpoint held. */
  state: unknown;
  /** The messages that it began with. */
  history: unknown[] | undefined;
  /** The call that set it to work, or else its parent's last one before it began. */
  toolCallId: string | undefined;
  /** Undefined while it is under way. */
  ending: Ending | undefined;
  /** Set once it waits for input: what it asks, by the id of each interrupt. */
  questions: Map<unknown, unknown> | undefined;
  /** The model calls that have not been answered, with their text so far. */
  readonly unfinished = new Map<Asked, string>();

  /** The prompt behind its last words, once it has ended. */
  asked: Asked | undefined;
  /** An AgentExecutor does. So a call that it answers without starting the tool has failed. */
  startsEveryTool = false;
  #lastCallId: string | undefined;

  constructor(ledger: Ledger, start: Start, isRoot = true) {
    this.ledger = ledger;
    this.start = start;
    this.isRoot = isRoot;
    this.input = start.input;
  }

  /** Whether its output is a state, which also holds what was there before. */
  get hasState(): boolean {
    return this.start.kind === "graph";
  }

  get isResumed(): boolean {
    return this.start.kind === "graph" && (this.input === null || isCommand(this.input));
  }

  ask(interrupts: unknown): void {
    this.questions ??= new Map();
    for (const { id, value } of listOf(interrupts).map(fieldsIn)) {
      this.questions.set(id ?? value, value);
    }
  }

  delegate(start: Start): AgentWork {
    const work = new AgentWork(this.ledger, start, false);
    work.toolCallId = this.#lastCallId;
    this.subAgents.push(work);
    return work;
  }

  /** The state that a node is handed, or that a graph ends with. */
  see(state: unknown): void {
    // A node that is sent a task of its own sees no history, which a later state then shows.
    const mayTell = !this.state || this.isResumed || messagesIn(this.input);
    this.state ??= { ...fieldsIn(state) };
    if (!this.history && mayTell) {
      this.history = messagesIn(state)?.filter((each) => !this.ledger.stepOf(each));
      if (this.history) this.#takeOpenCalls(this.history);
    }
    this.ledger.see(state);
  }

  /** The calls that an earlier invocation left open, as when it stopped for approval. */
  #takeOpenCalls(history: readonly unknown[]): void {
    const turn = history.slice(upToRequest(history).length);
    const last = turn.findLastIndex((each) => roleOf(each) === "assistant");
    for (const call of openCallsIn(last < 0 ? [] : turn.slice(last).flatMap(read))) {
      const taken = this.ledger.findUse(call.id, this, ({ step }) => !this.isRoot || !step.asked);
      const step = taken?.step ?? this.add([{ role: "assistant", parts: [call] }]);
      if (!taken) step.counts = false;
      // The run's history shows the call, so only its result is a step. A sub-agent keeps no history.
      if (this.isRoot && step.work === this) step.said = [];
    }
  }

  add(said: readonly Message[], asked?: Asked): Step {
    const counts = !asked || resultsIn(said).length > 0;
    const step: Step = { work: this, said, uses: [], asked, counts };
    for (const call of openCallsIn(said)) {
      const use = { call, step, isStarted: false };
      step.uses.push(use);
      this.ledger.addUse(use);
    }
    this.steps.push(step);
    return step;
  }

  /** The call that a tool is running for. If no model made it, the program did. */
  startTool({ id, callId, name = "tool", input }: Start): ToolUse {
    const written = jsonIn(input as Json) ?? (input as Json);
    const use =
      (callId ? this.ledger.findUse(callId, this, isWaiting) : this.#callLike(name, written)) ??
      this.#addCall(callId ?? id, name, written);
    this.#lastCallId = use.call.id;
    use.isStarted = true;
    use.step.counts = true;
    return use;
  }

  /** The results at the end of a prompt. Some come from code that LangChain does not see. */
  takeResults(prompt: readonly unknown[]): void {
    const tail = prompt.slice(prompt.findLastIndex((each) => roleOf(each) === "assistant") + 1);
    for (const message of tail) {
      if (roleOf(message) !== "tool" || this.ledger.stepOf(message) !== undefined) continue;
      for (const result of resultsIn(read(message))) {
        const use = this.#useFor(result);
        if (use) this.#answer(use, result, message);
      }
    }
  }

  /** Messages that a node wrote to the state. `isDenial` if their errors are a person's refusals. */
  takeMessages(messages: readonly unknown[], isDenial: boolean): void {
    // Before a user's message come earlier turns or examples, which a node may load.
    const turn = upToRequest(messages).length;
    messages.forEach((message, index) => {
      const role = roleOf(message);
      const known = this.ledger.stepOf(message);
      if (known) known.counts = true;
      this.ledger.note(message);
      if (known !== undefined) return;
      if (role === "assistant" && index >= turn) {
        this.ledger.note(message, this.#takeSaid(read(message)));
      }
      for (const part of role === "tool" ? resultsIn(read(message)) : []) {
        const found = this.#useFor(part);
        if (index < turn && (!found || found.result)) continue;
        const use = found ?? this.#addCall(part.id, part.name ?? "tool", {});
        this.#answer(use, isDenial ? { ...part, isError: false } : part, message);
      }
    });
  }

  /** A node may write its own copy of a model's message, which is known by its calls or its text. */
  #takeSaid(said: readonly Message[]): Step {
    const [call] = callsIn(said);
    const isSame = (use: ToolUse): boolean =>
      use.step.asked !== undefined && isDeepStrictEqual(use.call, call);
    const text = textIn(said);
    const saysSo = (step: Step): unknown =>
      step.asked && step.uses.length === 0 && text !== "" && textIn(step.said) === text;
    const original = call
      ? this.ledger.findUse(call.id, this, isSame)?.step
      : this.steps.slice(-MAX_COMPARED).findLast(saysSo);
    const step = original ?? this.add(said);
    step.counts = true;
    return step;
  }

  /** The tool's own outcome stands, so that an error is not lost when a program rewords it. */
  #answer(use: ToolUse, result: ToolResultPart, message: unknown): void {
    if (!use.result || (result.isError && !use.result.isError)) use.result = result;
    if (this.startsEveryTool && !use.isStarted) use.result = { ...result, isError: true };
    use.step.counts = true;
    this.ledger.note(message, use.step);
  }

  #useFor({ id }: ToolResultPart): ToolUse | undefined {
    return this.ledger.findUse(id, this, ({ result }) => Boolean(id) || !result);
  }

  #callLike(name: string, written: Json): ToolUse | undefined {
    const steps = this.steps.slice(-MAX_COMPARED).reverse();
    const waiting = steps.flatMap(({ uses }) => uses.filter(isWaiting));
    const named = waiting.filter(({ call }) => call.name === name);
    // A tool that is a class of its own is reported under the name of that class.
    const candidates = named.length > 0 ? named : waiting;
    return candidates.find(({ call }) => isDeepStrictEqual(call.arguments, written)) ?? named[0];
  }

  #addCall(id: string | undefined, name: string, written: Json): ToolUse {
    const call: ToolCallPart = { type: "tool_call", id, name, arguments: written };
    return this.add([{ role: "assistant", parts: [call] }]).uses[0] as ToolUse;
  }
}
