import type { Runtime } from "../runtime.js";

/** A background task that never overlaps itself, and reports its errors instead of throwing. */
export class Chore {
  readonly #runtime: Runtime;
  readonly #task: () => Promise<unknown>;
  #current: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #timer: { dueAt: number; cancel(): void } | undefined;
  #stopped = false;

  constructor(runtime: Runtime, task: () => Promise<unknown>) {
    this.#runtime = runtime;
    this.#task = task;
  }

  /** Resolves after a run of the task that starts no earlier than this call. */
  run(): Promise<void> {
    this.#next ??= this.#current.then(() => {
      this.#next = undefined;
      this.#current = this.#runtime.background(this.#task());
      return this.#current;
    });
    return this.#next;
  }

  /** Runs the task no later than this, without keeping the process alive for it. */
  runIn(delayMs: number): void {
    const { clock } = this.#runtime;
    const dueAt = clock.now() + delayMs;
    if (this.#stopped || (this.#timer && this.#timer.dueAt <= dueAt)) return;
    this.#timer?.cancel();
    this.#runtime.detached(() => {
      const cancel = clock.setTimer(() => {
        this.#timer = undefined;
        void this.run();
      }, delayMs);
      this.#timer = { dueAt, cancel };
    });
  }

  /** Sets no more timers. Resolves once no run is under way. */
  stop(): Promise<void> {
    this.#stopped = true;
    this.#timer?.cancel();
    return this.#next ?? this.#current;
  }
}
