import { type JudgeModel, modelName } from "../../contracts/judge/model.js";

/** Keeps the calls open to each model within its `concurrency`, first come first served. */
export class ModelSlots {
  readonly #models = new Map<string, { open: number; waiting: Set<() => void> }>();

  /** Resolves to a way to free the slot. Rejects if the signal aborts first. */
  async take(model: JudgeModel, signal?: AbortSignal): Promise<() => void> {
    if (model.concurrency === undefined) return () => {};
    const slots = this.#models.get(modelName(model)) ?? { open: 0, waiting: new Set() };
    this.#models.set(modelName(model), slots);

    if (slots.open < Math.max(1, model.concurrency)) slots.open++;
    else {
      await new Promise<void>((resolve, reject) => {
        slots.waiting.add(resolve);
        signal?.addEventListener(
          "abort",
          () => slots.waiting.delete(resolve) && reject(signal.reason),
        );
      });
    }

    let freed = false;
    const free = (): void => {
      if (freed) return;
      freed = true;
      signal?.removeEventListener("abort", free);
      const [next] = slots.waiting;
      if (next) slots.waiting.delete(next);
      else slots.open--;
      next?.();
    };
    // A model that ignores its signal must not keep the slot for ever.
    signal?.addEventListener("abort", free);
    if (signal?.aborted) free();
    return free;
  }
}
