import type { Annotation, Call, CallInput, CallOutput, Scope } from "../contracts/capture.js";
import { SECOND_MS } from "../contracts/clock.js";
import { type Fate, fate } from "../contracts/decision.js";
import { SpotcheckError } from "../contracts/errors.js";
import type { Json, JsonObject } from "../contracts/json.js";
import type { Run, RunStatus } from "../contracts/run.js";
import { activeSpan, type SpanIds } from "../host/active-span.js";
import type { Needs } from "../host/runtime.js";
import type { Entrance } from "../intake/admission/entrance.js";
import { unreadable } from "../intake/admission/prepare.js";
import { isPass, openingGates, type Pass, statusGate } from "../intake/gates/gates.js";
import { recordRun } from "../intake/run/record.js";
import { MAX_RUN_BYTES, snapshot, snapshotRun } from "../intake/run/snapshot.js";
import { compose } from "./compose.js";
import { type Step, trailingResults } from "./threads.js";
import { statusOfWork, type Work } from "./work.js";

const CALL_WAIT_MS = 10 * SECOND_MS;
const SUB_AGENT_BYTES = 64;
const NO_OUTPUT = fate(
  "invalid",
  "The wrapped function gave no text, as with an HTTP response or a stream of objects, and made no captured model call. Capture its client, or pass an output callback.",
  "no-output",
);

export type Fields = Scope & { id: string; agentName: string };

/** A run that is being pieced together. It is handed on once its body and all its calls end. */
export class CapturedRun {
  readonly fields: Fields;
  readonly #runtime: Needs<"options" | "clock">;
  readonly #entrance: Entrance;
  readonly #startedAt: number;
  /** What the run's own agent did. */
  #work: Work = { steps: [], subAgents: [] };
  #gate: Pass | Fate;
  #header: JsonObject = {};
  #span: SpanIds | undefined;
  readonly #passages: Json[] = [];
  #bytes = 0;
  #openCalls = 0;
  #endedCalls = 0;
  #cancelWait: (() => void) | undefined;
  #continues = false;
  #gaveHandle = false;
  #over = false;

  constructor(runtime: Needs<"options" | "clock">, entrance: Entrance, fields: Fields) {
    this.#runtime = runtime;
    this.#entrance = entrance;
    this.fields = fields;
    this.#startedAt = runtime.clock.now();
    this.#gate = openingGates(runtime.options, fields, entrance.picks);
    this.#record(() => {
      this.#header = this.#copy(fields);
      this.#span = activeSpan();
    });
  }

  get recording(): boolean {
    return isPass(this.#gate);
  }

  get over(): boolean {
    return this.#over;
  }

  /** Whether sub-agents have worked, whose steps no later request will repeat. */
  get hasSubAgents(): boolean {
    return this.#work.subAgents.some(({ subAgents }) => subAgents.length > 0);
  }

  /** Whether a model call is under way, or the last one asked for tools. */
  get midTurn(): boolean {
    return this.#openCalls > 0 || this.#continues;
  }

  /** Records no more. The run is counted under this fate when it ends. */
  refuse(fate: Fate): void {
    if (this.recording) this.#gate = fate;
    this.#work = { steps: [], subAgents: [], status: this.#work.status };
  }

  annotate({ metadata, context, reference }: Annotation): void {
    this.#record(() => {
      const { context: passages = [], ...note } = this.#copy({ metadata, context, reference });
      const merged = note.metadata && {
        ...(this.#header.metadata as JsonObject),
        ...(note.metadata as JsonObject),
      };
      this.#header = { ...this.#header, ...note, ...(merged && { metadata: merged }) };
      for (const passage of [passages].flat()) this.#passages.push(passage);
    });
  }

  beginSubAgent(
    fields: Pick<Work, "agentName" | "toolCallId" | "status">,
    parent = this.#work,
  ): Work {
    const work = { ...fields, steps: [], subAgents: [], startOrder: this.#endedCalls };
    this.#record(() => {
      this.#charge({ bytes: SUB_AGENT_BYTES });
      parent.subAgents.push(work);
    });
    return work;
  }

  /** Whose work a model call is. Inside a tool, the calls under one name are one sub-agent's. */
  callerIn(work: Work, agentName: string): Work {
    if (work.agentName) return work;
    const known = work.subAgents.findLast((each) => each.agentName === agentName && !each.boundary);
    return known ?? this.beginSubAgent({ agentName, status: "completed" }, work);
  }

  setInput(input: () => unknown, work = this.#work): void {
    this.#record(() => {
      work.boundary = { input: this.#charge(snapshot(input())).value };
    });
  }

  setOutput(output: () => unknown, { boundary } = this.#work): void {
    this.#record(() => {
      if (boundary) boundary.output = this.#charge(snapshot(output())).value;
    });
  }

  /** Counts memory that is held for this run elsewhere, such as the chunks of its stream. */
  hold(bytes: number): void {
    this.#record(() => this.#charge({ bytes }));
  }

  beginCall(input: () => CallInput, subAgent?: Work): Omit<Call, "inTool"> {
    const step: Step = { sent: {} };
    const { steps } = subAgent ?? this.#work;
    this.#record(() => {
      steps.push(step);
      this.#setSent(step, steps, input());
    });
    this.#openCalls++;
    this.#cancelWait?.();
    this.#cancelWait = undefined;
    let ended = false;

    return {
      recording: this.recording,
      end: (output: CallOutput) => {
        if (ended) return;
        ended = true;
        this.#record(() => {
          if (output.input) this.#setSent(step, steps, output.input);
          step.received = this.#copy(output);
        });
        step.continues = output.continues === true;
        if (!subAgent) this.#continues = step.continues;
        step.endOrder = this.#endedCalls++;
        this.#openCalls--;
        this.#finishIfDone();
      },
    };
  }

  /** The body gave a handle to an answer, which a model call that may not have begun will give. */
  expectCall(): void {
    this.#gaveHandle = true;
  }

  /** Only the first call counts. */
  endBody(status: RunStatus, error?: unknown, work = this.#work): void {
    if (work.status) return;
    work.status = status;
    if (status === "failed") {
      this.#record(() => {
        const thrown = error instanceof Error ? error.message || error.name : error;
        work.error = this.#copy({ error: thrown }).error;
      });
    }
    this.#finishIfDone();
  }

  /** This turned out to be a step of a run that a later call will report. */
  discard(): void {
    this.#over = true;
  }

  /** Each request of a tool loop repeats the ones before it, so only what is new is copied. */
  #setSent(step: Step, steps: readonly Step[], sent: CallInput): void {
    const others = steps.filter((other) => other !== step);
    const results = others.some(({ continues }) => continues) && trailingResults(sent.messages);
    const hasTools = others.some((other) => other.sent.tools);
    step.isTail = Boolean(results);
    step.sent = this.#copy(
      results ? { messages: results, tools: hasTools ? undefined : sent.tools } : sent,
    );
  }

  #copy(fields: Partial<Run>): JsonObject {
    return this.#charge(snapshotRun(fields)).run;
  }

  #charge<Copy extends { bytes: number }>(copy: Copy): Copy {
    this.#bytes += copy.bytes;
    if (this.#bytes <= MAX_RUN_BYTES) return copy;
    throw new SpotcheckError(
      "invalid-run",
      `The run grew past ${MAX_RUN_BYTES / 2 ** 20} MiB. Use a scope for each request.`,
    );
  }

  #record(work: () => unknown): void {
    if (!this.recording || this.#over) return;
    try {
      work();
    } catch (error) {
      this.refuse(unreadable(error));
    }
  }

  #finishIfDone(): void {
    if (this.#over || this.#work.status === undefined || this.#openCalls > 0) return;
    const isAtWork = ({ agentName, status }: Work): boolean => Boolean(agentName) && !status;
    // The answer behind a handle may come from a first call, or from a sub-agent between two calls.
    const waits =
      this.#gaveHandle && (this.#endedCalls === 0 || this.#work.subAgents.some(isAtWork));
    if (!waits) return void this.#finish();
    this.#cancelWait ??= this.#runtime.clock.setTimer(() => {
      if (this.#endedCalls === 0) this.refuse(NO_OUTPUT);
      this.#finish();
    }, CALL_WAIT_MS);
  }

  #finish(): void {
    this.#cancelWait?.();
    this.#over = true;

    let { status = "aborted" } = this.#work;
    try {
      status = statusOfWork(this.#work);
    } catch (error) {
      this.refuse(unreadable(error));
    }
    const opening = (this.recording && statusGate(this.#runtime.options, status)) || this.#gate;
    if (!isPass(opening)) return void this.#entrance.refuse(this.fields, opening);

    const now = this.#runtime.clock.now();
    const durationMs = Math.max(
      now - this.#startedAt,
      0,
      Number(this.#work.steps[0]?.received?.durationMs) || 0,
    );
    const header = { ...this.#header, status, durationMs };
    let content: JsonObject | undefined;
    const contentOf = (): JsonObject => (content ??= this.#compose());
    const gate = this.#entrance.picks
      ? this.#entrance.pick(opening, lazyRun(header, contentOf))
      : opening;
    if (!isPass(gate)) return void this.#entrance.refuse(this.fields, gate);
    this.#entrance.accept(gate, this.#bytes, () =>
      recordRun({ ...contentOf(), ...header, ...(status !== "failed" && { error: null }) }, now),
    );
  }

  #compose(): JsonObject {
    const composed = compose(this.#work);
    // A run that was made from spans knows its own.
    const content = composed.traceId ? composed : { ...composed, ...this.#span };
    if (this.#passages.length === 0) return content;
    return { ...content, context: [content.context ?? [], this.#passages].flat() };
  }
}

const CONTENT = [
  "messages",
  "response",
  "tools",
  "context",
  "usage",
  "agentModel",
  "error",
  "subAgents",
];

/** A run whose content is put together only if it is read. */
function lazyRun(header: JsonObject, contentOf: () => JsonObject): Run {
  const run = { ...header };
  for (const key of CONTENT) {
    if (key in header) continue;
    Object.defineProperty(run, key, { enumerable: true, get: () => contentOf()[key] });
  }
  return run as unknown as Run;
}
