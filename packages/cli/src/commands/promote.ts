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
import { withReader } from "../setup/instance.js";

interface Flags extends StoreFlags, JsonFlag {
  readonly set: string;
  readonly example?: "good" | "bad";
  readonly tenant?: string;
}

function promote(runId: string, flags: Flags): Promise<void> {
  return withReader(flags, async (spotcheck) => {
    const { set, example, tenant: tenantId } = flags;
    const entry = await spotcheck.promote({ runId, tenantId, set, example });
    if (flags.json) printJson(entry);
    else
      print(
        safeLine(`Added ${runId} to the test set "${entry.set}", as a ${entry.example} example.`),
      );
  });
}

export function promoteCommand(): Command {
  return defineCommand("promote <run-id>", "add a run to a test set", [
    new Option("--set <name>", "the test set").makeOptionMandatory(),
    new Option("--example <kind>", "default: by its labels, or else its scores").choices([
      "good",
      "bad",
    ]),
    tenantFlag(),
    storeFlags(),
    jsonFlag(),
  ]).action(promote);
}
