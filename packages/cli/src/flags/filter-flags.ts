import type { Filter, GroupKey } from "@spotcheck/core";
import { Option } from "commander";
import { plainName } from "../input/field-map.js";
import { duration } from "../output/format.js";
import { durationText, given, keyValue, list, repeated, timeText } from "./values.js";

export interface FilterFlags {
  readonly tenant?: string;
  readonly agent?: string;
  readonly judge?: string;
  readonly judgeVersion?: string;
  readonly run?: string;
  readonly status?: Filter["status"];
  readonly meta?: readonly [string, string][];
  readonly from?: string;
  readonly to?: string;
  readonly window?: string;
}

type FilterName = keyof FilterFlags;

function filterOptions(): Record<FilterName, Option> {
  return {
    tenant: new Option("--tenant <id>", "only this tenant"),
    agent: new Option("--agent <name>", "only this agent"),
    judge: new Option("--judge <name>", "only this judge"),
    judgeVersion: new Option("--judge-version <version>", "only this version of the judge"),
    run: new Option("--run <id>", "only this run"),
    status: new Option("--status <status>", "only these").choices(["scored", "skipped", "failed"]),
    meta: new Option("--meta <key=value>", "only runs with this metadata").argParser(
      repeated(keyValue),
    ),
    from: new Option("--from <time>", "from this date (UTC) or ISO 8601 time").argParser(timeText),
    to: new Option("--to <time>", "before this date (UTC) or ISO 8601 time").argParser(timeText),
    window: new Option("--window <duration>", "the last 90m, 24h, 7d…")
      .argParser(durationText)
      .conflicts("from"),
  };
}

export function filterFlags({ without = [] }: { without?: FilterName[] } = {}): Option[] {
  return Object.entries(filterOptions()).flatMap(([name, option]) =>
    without.includes(name as FilterName) ? [] : option,
  );
}

export function filterOf(flags: FilterFlags): Filter {
  const { judge, status, from, to, window } = flags;
  return given({
    tenantId: flags.tenant,
    agentName: flags.agent,
    version: flags.judgeVersion,
    runId: flags.run,
    metadata: flags.meta && Object.fromEntries(flags.meta),
    ...{ judge, status, from, to, window },
  });
}

const GROUP_KEYS = new Map<string, GroupKey>([
  ["tenant", "tenantId"],
  ["tenantid", "tenantId"],
  ["agent", "agentName"],
  ["agentname", "agentName"],
  ["judge", "judge"],
  ["version", "version"],
  ["judgeversion", "version"],
]);

export function metadataKey(name: string): string {
  return name.replace(/^metadata\./, "");
}

export function groupByFlag(): Option {
  const description = "tenant, agent, judge, version or any metadata key, with commas";
  return new Option("--group-by <keys>", description).argParser(
    (text, earlier: GroupKey[] = []): GroupKey[] => [
      ...earlier,
      ...list(text).map(
        (name) => GROUP_KEYS.get(plainName(name)) ?? (`metadata.${metadataKey(name)}` as const),
      ),
    ],
  );
}

/** The period that a filter covers, in words. `defaultWindowMs` applies if it sets no start. */
export function periodOf({ from, to, window }: FilterFlags, defaultWindowMs: number): string {
  if (from !== undefined) return to === undefined ? `since ${from}` : `from ${from} to ${to}`;
  const span = window ?? duration(defaultWindowMs);
  return to === undefined ? `in the last ${span}` : `in the ${span} before ${to}`;
}
