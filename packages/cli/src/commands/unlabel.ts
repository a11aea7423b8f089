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
  readonly author: string;
  readonly tenant?: string;
}

function unlabel(runId: string, flags: Flags): Promise<void> {
  return withReader(flags, async (spotcheck) => {
    const { author, tenant: tenantId = DEFAULT_TENANT } = flags;
    if (!(await spotcheck.unlabel({ runId, tenantId, author }))) {
      const authors = (await spotcheck.labels({ runId, tenantId })).map((label) => label.author);
      const advice =
        authors.length > 0
          ? `Name one of these with --author: ${authors.join(", ")}.`
          : "Are the id and --tenant right?";
      throw new UsageError(`${runId} has no label by ${author}. ${advice}`);
    }
    if (flags.json) printJson({ removed: true });
    else print(safeLine(`Removed the label of ${author} from ${runId}.`));
  });
}

export function unlabelCommand(): Command {
  return defineCommand("unlabel <run-id>", "take back a label", [
    new Option("--author <name>", "who gave it").default("anonymous"),
    tenantFlag(),
    storeFlags(),
    jsonFlag(),
  ]).action(unlabel);
}
