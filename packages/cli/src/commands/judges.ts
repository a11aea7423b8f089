import { defineJudge, type Judge } from "@spotcheck/core";
import { catalog } from "@spotcheck/judges";
import type { Command } from "commander";
import { defineCommand } from "../define-command.js";
import { type ConfigFlags, configFlags, type JsonFlag, jsonFlag } from "../flags/store-flags.js";
import { note, print, printJson } from "../output/print.js";
import { table } from "../output/table.js";
import { CONFIG_FILE, loadConfig } from "../setup/config-file.js";
import { DEFAULT_CHECKS, usesModel } from "../setup/judges.js";

interface Listing {
  readonly name: string;
  readonly kind: "check" | "rubric";
  readonly description: string;
  readonly needs?: string;
  readonly skips?: string;
  /** Whether `--judge` alone cannot set it up. */
  readonly needsSettings: boolean;
  /** Whether it runs when `--judge` and `--model` are not given. */
  readonly default: boolean;
}

function listings(configured: readonly Judge[]): Listing[] {
  const defaults = configured.length > 0 ? configured.map(({ name }) => name) : DEFAULT_CHECKS;
  const own = configured.filter((judge) => !catalog.some(({ name }) => name === judge.name));
  return [
    ...own.map((judge) => ({
      name: judge.name,
      kind: usesModel([judge]) ? ("rubric" as const) : ("check" as const),
      description: judge.description ?? "From your configuration.",
      needsSettings: false,
      default: true,
    })),
    ...catalog.map(({ create, ...entry }) => {
      const isDefault = defaults.includes(entry.name);
      return { ...entry, needsSettings: !create && !isDefault, default: isDefault };
    }),
  ];
}

function needsOf({ kind, needsSettings, default: isDefault }: Listing): string {
  if (isDefault) return "default";
  if (needsSettings) return "config";
  return kind === "rubric" ? "--model" : "--judge";
}

async function judges(flags: ConfigFlags & JsonFlag): Promise<void> {
  const rows = listings((await loadConfig(flags)).judges?.map(defineJudge) ?? []);
  if (flags.json) return printJson(rows);
  print(
    table(rows, [
      { title: "Judge", cell: (row) => row.name },
      { title: "Use", cell: needsOf, style: (row) => (row.default ? "green" : undefined) },
      { title: "Measures", cell: (row) => row.description, clip: true },
    ]),
  );
  note(
    `Pick judges with --judge a,b. "--model" ones also need a model; "config" ones go in ${CONFIG_FILE}.`,
  );
}

export function judgesCommand(): Command {
  return defineCommand("judges", "list the ready-made judges, and your own", [
    configFlags(),
    jsonFlag(),
  ]).action(judges);
}
