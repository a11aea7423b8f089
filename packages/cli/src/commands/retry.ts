import type { Command } from "commander";
import { defineCommand } from "../define-command.js";
import { filterFlags, filterOf } from "../flags/filter-flags.js";
import { storeFlags } from "../flags/store-flags.js";
import { type AgainFlags, againFlags, judgeAgain } from "../run/judge-again.js";
import { storedJudges, warnOfOtherJudges } from "../run/stored-judges.js";

function retry(flags: AgainFlags): Promise<void> {
  const filter = filterOf({ ...flags, judge: undefined, status: "failed" });
  return judgeAgain(flags, async (spotcheck, waiting, { names }) => {
    if (!flags.judge) warnOfOtherJudges(await storedJudges(spotcheck, filter), names);
    return spotcheck.retry(filter, waiting);
  });
}

export function retryCommand(): Command {
  return defineCommand("retry", "judge again where a judge failed", [
    storeFlags(),
    filterFlags({ without: ["judge", "status"] }),
    againFlags(),
  ]).action(retry);
}
