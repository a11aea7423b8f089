// One process of a fleet. It builds an instance, and does what the parent's messages ask.
import { createSpotcheck, llmJudge, type OptionsInput, type Run } from "@spotcheck/core";
import { openaiModel } from "@spotcheck/openai";
import { prices } from "@spotcheck/prices";
import { type Database, openStore } from "./database.ts";

export interface MemberSettings {
  database: Database;
  options?: OptionsInput;
  worker?: "background" | "manual" | false;
  concurrency?: number;
  scope?: "conversation";
}

const { database, options, scope, ...config }: MemberSettings = JSON.parse(process.argv[2] ?? "");
const errors = new Set<string>();
const alerts: string[] = [];
const quality = llmJudge({
  name: "quality",
  model: openaiModel({ model: "test", maxOutputTokens: 50 }),
  rubric: {
    question: "Is the answer good?",
    labels: {
      good: { score: 100, description: "It is." },
      bad: { score: 0, description: "It is not." },
    },
  },
});
const spotcheck = createSpotcheck({
  ...config,
  store: await openStore(database),
  options: { enabled: true, sampleRate: 1, maxScoresPerHour: 1e6, judgeTimeout: "10s", ...options },
  judges: [{ ...quality, scope }],
  prices: prices({ overrides: { "openai:test": { inputPerMillion: 10, outputPerMillion: 50 } } }),
  onError: ({ code }) => errors.add(code),
  onAlert: ({ kind, state }) => alerts.push(`${kind} ${state}`),
});

const runOf = (n: number, completedAt?: number) => ({
  id: `run-${n}`,
  completedAt,
  agentName: "support",
  messages: `Question #${n}#`,
  response: "An answer.",
});
let observed = 0;
let traffic: NodeJS.Timeout | undefined;

const commands = {
  /** With `days`, the runs are spread over so many of the past days. */
  async submit(from: number, to: number, days?: number) {
    const timeOf = (n: number) => days && Date.now() - (1 + (n % days)) * 86_400_000;
    const statuses: Record<string, number> = {};
    for (let start = from; start < to; start += 50) {
      const batch = Array.from({ length: Math.min(50, to - start) }, (_, i) =>
        runOf(start + i, timeOf(start + i)),
      );
      for (const { status } of await Promise.all(batch.map((run) => spotcheck.submit(run)))) {
        statuses[status] = (statuses[status] ?? 0) + 1;
      }
    }
    return statuses;
  },
  async startTraffic(everyMs: number) {
    traffic = setInterval(() => spotcheck.observe(runOf(observed++)), everyMs);
  },
  async stopTraffic() {
    clearInterval(traffic);
    return observed;
  },
  async submitEach(runs: Run[]) {
    const statuses: string[] = [];
    for (const run of runs) statuses.push((await spotcheck.submit(run)).status);
    return statuses;
  },
  rejudge: () => spotcheck.rejudge({ from: 0 }),
  drain: () => spotcheck.drain(),
  heard: async () => ({ errors: [...errors], alerts }),
};
export type Commands = typeof commands;

// Nothing is caught here: an exception that reaches the host ends this process, and the test.
process.on("message", async ([name, ...args]: [keyof Commands, ...unknown[]]) => {
  process.send?.([await Reflect.apply(commands[name], commands, args)]);
});
process.on("disconnect", () => process.exit());
process.send?.(["ready"]);
