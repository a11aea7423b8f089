import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import { type JsonFlag, jsonFlag, type StoreFlags, storeFlags } from "../flags/store-flags.js";
import { counted } from "../output/format.js";
import { print, printJson, warn } from "../output/print.js";
import { DEFAULT_TENANT } from "../run-key.js";
import { withReader } from "../setup/instance.js";
import { UsageError } from "../usage-error.js";

interface Flags extends StoreFlags, JsonFlag {
  readonly tenant?: string;
  readonly run?: string;
  readonly yes?: boolean;
}

function erase(flags: Flags): Promise<void> {
  const { tenant, run: runId } = flags;
  if (tenant === undefined && runId === undefined) {
    throw new UsageError("Say what to erase: --run <id>, or --tenant <id> --yes.");
  }
  if (runId === undefined && !flags.yes) {
    throw new UsageError(
      `This deletes every run, result and label of "${tenant}" for good. Add --yes.`,
    );
  }
  return withReader(flags, async (spotcheck) => {
    const tenantId = tenant ?? DEFAULT_TENANT;
    const erased = await spotcheck.erase(runId === undefined ? { tenantId } : { tenantId, runId });
    if (flags.json) printJson(erased);
    else print(`Erased ${counted(erased.runs, "run")}.`);
    if (erased.runs === 0)
      warn(`Nothing matched in the tenant "${tenantId}". Check --tenant and --run.`);
  });
}

export function eraseCommand(): Command {
  return defineCommand("erase", "delete a run or a whole tenant, for good", [
    storeFlags(),
    new Option("--run <id>", "the run"),
    new Option("--tenant <id>", "the run's tenant or, with no --run, the tenant to erase"),
    new Option("--yes", "confirm erasing a whole tenant"),
    jsonFlag(),
  ]).action(erase);
}
