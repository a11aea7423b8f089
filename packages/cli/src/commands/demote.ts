import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import {
  type JsonFlag,
  jsonFlag,
  type StoreFlags,
  storeFlags,
  tenantFlag,
} from "../flags/store-flags.js";
import { print, printJson } from "../output/print.js";
import { safeLine } from "../output/safe-text.js";
import { DEFAULT_TENANT } from "../run-key.js";
import { withReader } from "../setup/instance.js";
import { UsageError } from "../usage-error.js";

interface Flags extends StoreFlags, JsonFlag {
  readonly set: string;
  readonly tenant?: string;
}

function demote(runId: string, flags: Flags): Promise<void> {
  return withReader(flags, async (spotcheck) => {
    const { set, tenant: tenantId = DEFAULT_TENANT } = flags;
    if (!(await spotcheck.demote({ runId, tenantId, set }))) {
      const sets = (await spotcheck.testSetEntries({ runId, tenantId })).map((entry) => entry.set);
      const advice =
        sets.length > 0 ? `It is in: ${sets.join(", ")}.` : "Are the id and --tenant right?";
      throw new UsageError(`${runId} is not in the test set "${set}". ${advice}`);
    }
    if (flags.json) printJson({ removed: true });
    else print(safeLine(`Removed ${runId} from the test set "${set}".`));
  });
}

export function demoteCommand(): Command {
  return defineCommand("demote <run-id>", "take a run out of a test set", [
    new Option("--set <name>", "the test set").makeOptionMandatory(),
    tenantFlag(),
    storeFlags(),
    jsonFlag(),
  ]).action(demote);
}
