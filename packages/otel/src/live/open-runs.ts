import { AsyncResource } from "node:async_hooks";
import { kindOf, startsRun } from "../spans/kind.js";
import { type Span, sizeOf } from "../spans/span.js";
import { type SdkSpan, toSpan } from "./sdk-span.js";

interface Node {
  readonly span: SdkSpan;
  /** The caller's async context at the start, which carries its `spotcheck.scope`. */
  readonly context: AsyncResource;
  parent: Node | undefined;
  ended: boolean;
  /** The run that an ended span went into, or that waits for this model call to end. */
  run?: OpenRun;
}

interface OpenRun {
  readonly root: Node;
  readonly spans: Map<string, Span>;
  /** A streamed call's span may end just after that of its agent. */
  readonly openCalls: Set<Node>;
  bytes: number;
  touchedAt: number;
  state: "open" | "dropped" | "done";
}

interface OpenRunsOptions {
  maxBufferedBytes: number;
  maxIdleMs: number;
  onFinished(spans: ReadonlyMap<string, Span>): void;
  onDropped(root: Span): void;
}

/** Skips ancestors that no longer matter, so that a chain of spans never holds on to its past. */
function liveParent(node: Node): Node | undefined {
  while (node.parent?.ended && (node.parent.run?.state ?? "done") === "done") {
    node.parent = node.parent.parent;
  }
  return node.parent;
}

/** The outermost span that starts a run, and the nearest ancestor that plays a part in one. */
function lineage(node: Node): { root: Node | undefined; parent: Node | undefined } {
  let root = startsRun(kindOf(node.span.attributes)) ? node : undefined;
  let parent: Node | undefined;
  for (let above = liveParent(node); above; above = liveParent(above)) {
    const kind = kindOf(above.span.attributes);
    if (kind) parent ??= above;
    if (startsRun(kind)) root = above;
  }
  return { root, parent };
}

/** Holds the ended spans of each top-level run until the run is over, within bounds. */
export class OpenRuns {
  readonly #options: OpenRunsOptions;
  /** Weak, so that a span which is never ended costs nothing once its owner lets go of it. */
  readonly #nodes = new WeakMap<object, Node>();
  /** The run that has been quiet for longest comes first. */
  readonly #held = new Set<OpenRun>();
  #bytes = 0;

  constructor(options: OpenRunsOptions) {
    this.#options = options;
  }

  start(span: SdkSpan): void {
    const parent = span.parentSpanContext && this.#nodes.get(span.parentSpanContext);
    const node: Node = { span, context: new AsyncResource("spotcheck.span"), parent, ended: false };
    this.#nodes.set(span.spanContext(), node);
    if (kindOf(span.attributes) !== "model") return;
    const { root } = lineage(node);
    if (!root || root === node) return;
    node.run = this.#runOf(root);
    node.run.openCalls.add(node);
  }

  end(span: SdkSpan): void {
    const node = this.#nodes.get(span.spanContext());
    if (!node) return;
    node.ended = true;
    liveParent(node);
    node.run?.openCalls.delete(node);
    const { root, parent } = kindOf(span.attributes) ? lineage(node) : {};
    if (root) this.#add(node, this.#runOf(root), parent);
    const { maxBufferedBytes, maxIdleMs } = this.#options;
    this.dropWhile(
      (run) => this.#bytes > maxBufferedBytes || performance.now() - run.touchedAt > maxIdleMs,
    );
  }

  dropWhile(shouldDrop: (run: { touchedAt: number }) => boolean): void {
    for (const run of this.#held) {
      if (!shouldDrop(run)) return;
      this.#release(run, run.root.ended ? "done" : "dropped");
      this.#options.onDropped(toSpan(run.root.span, undefined));
    }
  }

  #runOf(root: Node): OpenRun {
    if (root.run?.root === root) return root.run;
    root.run = {
      root,
      spans: new Map(),
      openCalls: new Set(),
      bytes: 0,
      touchedAt: 0,
      state: "open",
    };
    return root.run;
  }

  #add(node: Node, run: OpenRun, parent: Node | undefined): void {
    node.run = run;
    if (run.state !== "open") {
      if (run.root.ended) run.state = "done";
      return;
    }
    const span = toSpan(node.span, parent?.span);
    run.spans.set(span.spanId, span);
    if (run.root.ended && run.openCalls.size === 0) {
      const spans = new Map(run.spans);
      this.#release(run, "done");
      run.root.context.runInAsyncScope(this.#options.onFinished, undefined, spans);
      return;
    }
    const size = sizeOf(span);
    run.bytes += size;
    this.#bytes += size;
    run.touchedAt = performance.now();
    this.#held.delete(run);
    this.#held.add(run);
  }

  #release(run: OpenRun, state: OpenRun["state"]): void {
    this.#held.delete(run);
    this.#bytes -= run.bytes;
    run.spans.clear();
    run.openCalls.clear();
    run.state = state;
  }
}
