import type { Spotcheck } from "@spotcheck/core";
import { Option } from "commander";
import { EXIT } from "../exit-code.js";
import type { FilterFlags } from "../flags/filter-flags.js";
import {
  type JudgeFlags,
  judgeFlags,
  type SpendingFlags,
  spendingFlags,
} from "../flags/judge-flags.js";
import { type JsonFlag, jsonFlag, type StoreFlags } from "../flags/store-flags.js";
import { count, counted } from "../output/format.js";
import { note, print, printJson } from "../output/print.js";
import { withProgress } from "../output/progress.js";
import { loadConfig } from "../setup/config-file.js";
import { withEnvironment, withInstance, withoutRetention } from "../setup/instance.js";
import { usesModel } from "../setup/judges.js";
import { judgingConfig } from "../setup/judging.js";
import { chooseStore } from "../setup/store.js";
import { unlessInterrupted } from "./interruptible.js";
import { explainFailures, explainPending, printTally } from "./report.js";
import { Tally } from "./tally.js";

export interface AgainFlags
  extends StoreFlags,
    Omit<FilterFlags, "judge">,
    JudgeFlags,
    SpendingFlags,
    JsonFlag {
  readonly queueOnly?: boolean;
}

/** Queues jobs, for these judges alone, and returns how many. */
type Queueing = (
  spotcheck: Spotcheck,
  judges: readonly string[],
  isPaid: boolean,
) => Promise<number>;

export function againFlags(): Option[] {
  const queueOnly = new Option("--queue-only", "leave the judging to running workers");
  return [queueOnly, jsonFlag(), ...judgeFlags(), ...spendingFlags()];
}

async function queueAndJudge(
  spotcheck: Spotcheck,
  judges: readonly string[],
  flags: AgainFlags,
  queue: () => Promise<number>,
): Promise<void> {
  const tally = new Tally(judges);
  spotcheck.onResult((result) => result.rejudged && tally.add(result));
  const queued = await queue();
  let pending = queued;
  const drain = async (): Promise<void> => {
    pending = (await spotcheck.drain()).pending;
  };
  const isDrained =
    !flags.queueOnly &&
    (await withProgress(
      () => ({
        fraction: queued > 0 ? Math.min(1, tally.results / queued) : undefined,
        text: `${count(tally.results)} of ${counted(queued, "result")}`,
      }),
      () => unlessInterrupted(spotcheck, drain()),
    ));
  if (!isDrained) pending = Math.max(0, queued - tally.results);

  if (flags.json) printJson({ queued, pending, judges: tally.judges });
  else {
    print(`Queued ${counted(queued, "job")}.`);
    printTally(tally);
  }
  if (explainFailures(tally)) process.exitCode ??= EXIT.trouble;
  if (pending === 0) return;
  if (!isDrained) return note("`spotcheck worker` judges what is queued.");
  await explainPending(spotcheck, pending, "`spotcheck worker`");
  process.exitCode = EXIT.trouble;
}

/** What `retry` and `rejudge` share. They spend on a store's behalf, so its variables apply. */
export async function judgeAgain(flags: AgainFlags, queue: Queueing): Promise<void> {
  const loaded = await loadConfig(flags);
  const store = await chooseStore(flags, loaded, { mustExist: true });
  const config = await judgingConfig(flags, withEnvironment(loaded, { healthAlerts: false }));
  const options = { ...config.options, ...withoutRetention(store), enabled: !flags.queueOnly };
  const judges = config.judges?.map(({ name }) => name) ?? [];
  await withInstance({ ...config, store, options, worker: "manual" }, (spotcheck) =>
    queueAndJudge(spotcheck, judges, flags, () =>
      queue(spotcheck, judges, usesModel(config.judges)),
    ),
  );
}
