import { type Call, type Spotcheck, SpotcheckError } from "@spotcheck/core";
import { Invocation } from "./invocation.js";
import type { CaptureLangChainOptions } from "./options.js";
import type { Start } from "./start.js";
import { unwrap } from "./values.js";
import type { Watcher } from "./watchers.js";

type Sink = Spotcheck["capture"];

/** Past this many of LangChain's runs in invocations that have not ended, the oldest is given up. */
export const MAX_SPANS = 100_000;
/** Work may go on after its invocation has ended. It is known by its parent, among this many. */
const MAX_ENDED = 20_000;
const IGNORED: Omit<Call, "inTool"> = { recording: false, end() {} };
const SHARED_ID =
  "Two LangChain invocations under way have one runId, or one invocation has handlers for two " +
  "tenants. Give each invocation its own runId and one tenant.";

/** One of LangChain's runs. */
interface Span {
  readonly invocation: Invocation;
  /** Whether it is the user's own code, which ends however long it is silent. */
  readonly isWork: boolean;
  readonly kind: Start["kind"];
  /** Stands for the handler that heard of it first. */
  readonly handler: object;
  /** Only while the invocation is recorded. */
  watcher: Watcher | undefined;
  isOpen: boolean;
}

/** Sorts LangChain's events into the invocations that they belong to. No method throws. */
class Invocations {
  readonly #sink: Sink;
  readonly #spans = new Map<string, Span>();
  /** Oldest first, each with the ids of its spans. */
  readonly #open = new Map<Invocation, string[]>();
  #ended = new Set<string>();
  #endedBefore = new Set<string>();
  #isBeginning = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  start(start: Start, options: CaptureLangChainOptions): void {
    try {
      if (!this.#sink.insideJudge()) this.#start(start, options);
    } catch (error) {
      this.#sink.fault(error);
    }
  }

  write(id: string, text: string, handler: object): void {
    this.#tell(id, (span) => span.handler === handler && span.watcher?.write?.(text));
  }

  /** A chain that is streamed into knows its input only at the end. */
  end(id: string, output: unknown, input?: unknown): void {
    // A batch that returns its exceptions reports them as outputs.
    const error = unwrap(output, "output");
    if (error instanceof Error && this.#spans.get(id)?.kind !== "tool") this.fail(id, error);
    else this.#close(id, input, (watcher) => watcher.end(output))?.complete(output);
  }

  fail(id: string, error: unknown, input?: unknown): void {
    this.#spans.get(id)?.invocation.noteError(error);
    this.#close(id, input, (watcher) => watcher.fail(error))?.fail(error);
  }

  /** A graph waits for input. Its reader may stop at that news, and then no end is reported. */
  pause(id: string): void {
    const invocation = this.#tell(id, ({ watcher }) => watcher?.pause?.())?.invocation;
    if (invocation?.id === id && !invocation.lacksHistory) invocation.complete(undefined);
  }

  #start(start: Start, options: CaptureLangChainOptions): void {
    const { id, parentId = "", kind } = start;
    const parent = this.#spans.get(parentId);
    const twin = this.#spans.get(id);
    if (twin) {
      // Several handlers hear of the same start.
      const isSame = parent || twin.invocation.isStartedBy(start, options);
      if (!isSame) twin.invocation.refuse(new SpotcheckError("invalid-run", SHARED_ID));
      return;
    }
    if (this.#ended.has(parentId) || this.#endedBefore.has(parentId)) {
      this.#remember(id);
      this.#divertTo(id, kind);
      return;
    }
    // Alone, a tool or a prompt is no agent. Whatever it invokes may be.
    if (!parent && kind !== "graph" && kind !== "chain" && kind !== "model") return;

    const invocation = parent?.invocation ?? this.#begin(start, options);
    const isWork = kind === "tool" || parent?.kind === "graph";
    const watcher = invocation.attempt(() =>
      parent ? parent.watcher?.child(start, parent.kind === "graph") : invocation.watcher,
    );
    this.#spans.set(id, { invocation, kind, isWork, handler: options, watcher, isOpen: true });
    this.#open.get(invocation)?.push(id);
    invocation.enter(start, isWork);
    this.#divertTo(id, kind);
    if (this.#spans.size > MAX_SPANS) this.#open.keys().next().value?.abandon();
  }

  #begin(start: Start, options: CaptureLangChainOptions): Invocation {
    // A batch starts its invocations in one async context, and none is part of another.
    this.#isBeginning = true;
    try {
      const invocation = new Invocation(this.#sink, start, options, () => this.#forget(invocation));
      this.#open.set(invocation, []);
      return invocation;
    } finally {
      this.#isBeginning = false;
    }
  }

  /** The calls of captured clients under a span are its own, and not runs beside it. */
  #divertTo(id: string, kind: Start["kind"]): void {
    this.#sink.divert(({ tenantId }, input) => {
      if (this.#isBeginning) return undefined;
      // LangChain's model reports this very call.
      if (kind === "model") return IGNORED;
      const span = this.#spans.get(id);
      if (!span?.invocation.serves(tenantId)) return undefined;
      const record = span.invocation.attempt(() => span.watcher?.clientCall(input()));
      if (!record) return IGNORED;
      let isOver = false;
      return {
        recording: true,
        end(output) {
          if (!isOver) span.invocation.attempt(() => record(output));
          isOver = true;
        },
      };
    });
  }

  #tell(id: string, tell: (span: Span) => void): Span | undefined {
    const span = this.#spans.get(id);
    if (!span?.isOpen) return undefined;
    span.invocation.stayAlive();
    span.invocation.attempt(() => tell(span));
    return span;
  }

  /** Gives the invocation, if this was its outermost span. */
  #close(id: string, input: unknown, tell: (watcher: Watcher) => void): Invocation | undefined {
    const span = this.#tell(id, ({ watcher }) => {
      if (input !== undefined) watcher?.given?.(input);
      if (watcher) tell(watcher);
    });
    if (!span) return undefined;
    span.isOpen = false;
    span.invocation.leave(span.isWork);
    return span.invocation.id === id ? span.invocation : undefined;
  }

  #forget(invocation: Invocation): void {
    // The outermost spans are the likeliest parents of late work, and so are remembered longest.
    for (const id of this.#open.get(invocation)?.reverse() ?? []) {
      this.#spans.delete(id);
      this.#remember(id);
    }
    this.#open.delete(invocation);
  }

  #remember(id: string): void {
    this.#ended.add(id);
    if (this.#ended.size < MAX_ENDED / 2) return;
    this.#endedBefore = this.#ended;
    this.#ended = new Set();
  }
}

const bySink = new WeakMap<Sink, Invocations>();

/** The handlers of one Spotcheck share what they hear, so two on one invocation give one run. */
export function invocationsOf(sink: Sink): Invocations {
  const invocations = bySink.get(sink) ?? new Invocations(sink);
  bySink.set(sink, invocations);
  return invocations;
}
