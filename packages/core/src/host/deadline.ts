import type { Clock } from "../contracts/clock.js";

/** A time by which waiting ends, whatever is being waited for. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #cancel: () => void;

  /** With no timeout it never passes. */
  constructor(clock: Clock, timeoutMs: number | undefined) {
    this.#cancel =
      timeoutMs === undefined
        ? () => {}
        : clock.setTimer(() => this.#controller.abort(), timeoutMs);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get passed(): boolean {
    return this.signal.aborted;
  }

  /** The work's value, or undefined if the deadline comes first. The work itself goes on. */
  race<Value>(work: Promise<Value>): Promise<Value | undefined> {
    return new Promise((resolve, reject) => {
      const expire = (): void => resolve(undefined);
      if (this.passed) expire();
      this.signal.addEventListener("abort", expire);
      work.then(resolve, reject).finally(() => this.signal.removeEventListener("abort", expire));
    });
  }

  dispose(): void {
    this.#cancel();
  }
}

/** The work's value, or undefined if it takes longer than this. */
export function within<Value>(
  clock: Clock,
  timeoutMs: number | undefined,
  work: Promise<Value>,
): Promise<Value | undefined> {
  const deadline = new Deadline(clock, timeoutMs);
  return deadline.race(work).finally(() => deadline.dispose());
}
