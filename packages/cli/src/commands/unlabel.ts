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
  readonly about?: string;
  readonly tenant?: string;
}

function unlabel(runId: string, flags: Flags): Promise<void> {
  return withReader(flags, async (spotcheck) => {
    const { author, about: judge, tenant: tenantId = DEFAULT_TENANT } = flags;
    if (!(await spotcheck.unlabel({ runId, tenantId, author, judge }))) {
      const others = (await spotcheck.labels({ runId, tenantId })).map(
        (label) => `--author ${label.author}${label.judge ? ` --about ${label.judge}` : ""}`,
      );
      const advice =
        others.length > 0 ? `It has: ${others.join(", ")}.` : "Are the id and --tenant right?";
      throw new UsageError(`${runId} has no such label by ${author}. ${advice}`);
    }
    if (flags.json) printJson({ removed: true });
    else print(safeLine(`Removed the label of ${author} from ${runId}.`));
  });
}

export function unlabelCommand(): Command {
  return defineCommand("unlabel <run-id>", "take back a label", [
    new Option("--author <name>", "who gave it").default("anonymous"),
    new Option("--about <judge>", "the judge that it is about, if any"),
    tenantFlag(),
    storeFlags(),
    jsonFlag(),
  ]).action(unlabel);
}
