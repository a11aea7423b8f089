import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import { type FilterFlags, filterFlags, filterOf } from "../flags/filter-flags.js";
import { type StoreFlags, storeFlags } from "../flags/store-flags.js";
import { writeTo } from "../output/destination.js";
import { note } from "../output/print.js";
import { withReader } from "../setup/instance.js";
import { explainNothingFound } from "../views/nothing-found.js";

interface Flags extends StoreFlags, FilterFlags {
  readonly output: string;
}

function report(flags: Flags): Promise<void> {
  return withReader(flags, async (spotcheck) => {
    const { renderReport } = await import("@spotcheck/server");
    const filter = filterOf(flags);
    await writeTo(flags.output, [await renderReport(spotcheck, filter)]);
    if (flags.output !== "-") note(`Wrote ${flags.output}.`);
    const { items } = await spotcheck.results({ ...filter, limit: 1 });
    if (items.length === 0) await explainNothingFound(spotcheck, filter);
  });
}

export function reportCommand(): Command {
  return defineCommand("report", "write one self-contained HTML file", [
    storeFlags(),
    new Option("-o, --output <file>", "where to write; - is stdout").default(
      "spotcheck-report.html",
    ),
    filterFlags({ without: ["run", "status"] }),
  ]).action(report);
}
