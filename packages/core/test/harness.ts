import { onTestFinished } from "vitest";
import {
  type Alert,
  createSpotcheck,
  defineJudge,
  type Judge,
  type JudgeModel,
  memoryStore,
  type Run,
  type SpotcheckConfig,
  type SpotcheckError,
  type Store,
} from "../src/index.js";
import { type ManualClock, manualClock } from "../src/testing/index.js";

export const passing = defineJudge({ name: "passing", evaluate: () => ({ score: 100 }) });

export function runOf(id: string, fields: Partial<Run> = {}): Run {
  return {
    id,
    agentName: "support",
    messages: "Where is my order?",
    response: "On its way.",
    ...fields,
  };
}

export function runsOf(count: number, fields: Partial<Run> = {}, prefix = "run"): Run[] {
  return Array.from({ length: count }, (_, index) => runOf(`${prefix}-${index}`, fields));
}

export const REQUEST = { system: "Judge.", prompt: "The run.", schema: {} };

/** A judge whose score is the model's reply. */
export function asking(model: JudgeModel, name = "asking"): Judge {
  return defineJudge({
    name,
    models: [model],
    evaluate: async (_inputs, { generate, run }) => ({
      score: Number((await generate(model, { ...REQUEST, prompt: run.id })).text),
    }),
  });
}

/** An instance that samples everything, on a manual clock. It closes when the test ends. */
export function harness(config: SpotcheckConfig & { clock?: ManualClock } = {}) {
  const clock = config.clock ?? manualClock();
  const store = config.store ?? memoryStore({ clock });
  const errors: SpotcheckError[] = [];
  const alerts: Alert[] = [];
  const spotcheck = createSpotcheck({
    judges: [passing],
    worker: "manual",
    onError: (error) => errors.push(error),
    onAlert: (alert) => alerts.push(alert),
    ...config,
    clock,
    store,
    options: { enabled: true, sampleRate: 1, ...config.options },
  });

  /** Moves the clock on in small steps until the work is done. */
  async function finish<Value>(work: Promise<Value>, stepMs = 100): Promise<Value> {
    let done = false;
    const watched = work.finally(() => {
      done = true;
    });
    watched.catch(() => {});
    for (let steps = 0; !done; steps++) {
      if (steps > 5000) throw new Error("The work never finished.");
      for (let turns = 0; turns < 20 && !done; turns++) await clock.advance(0);
      if (!done) await clock.advance(stepMs);
    }
    return watched;
  }

  onTestFinished(() => finish(spotcheck.close({ timeout: 0 })));
  return {
    spotcheck,
    store,
    clock,
    errors,
    alerts,
    finish,
    drain: () => finish(spotcheck.drain()),
    submitAll: async (runs: Run[]) =>
      (await Promise.all(runs.map((run) => spotcheck.submit(run)))).map(({ status }) => status),
    items: async () => (await spotcheck.results({ limit: 10_000 })).items,
  };
}

/** A real store behind a switch that makes every call to it fail. */
export function breakable(store: Store) {
  const state = { down: false, calls: 0 };
  const broken = new Proxy(store, {
    get(target, key: keyof Store) {
      const member = target[key];
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => {
        state.calls++;
        return state.down
          ? Promise.reject(new Error("connection refused"))
          : Reflect.apply(member, target, args);
      };
    },
  });
  return { store: broken, state };
}

export function countOf(values: readonly unknown[], wanted: unknown): number {
  return values.filter((value) => value === wanted).length;
}
