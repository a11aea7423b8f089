import { type SpotcheckConfig, sampleFraction } from "@spotcheck/core";
import { toolErrors } from "@spotcheck/judges";
import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import {
  type JsonFlag,
  jsonFlag,
  type StoreFlags,
  storeFlags,
  tenantFlag,
} from "../flags/store-flags.js";
import { rate } from "../flags/values.js";
import { print, printJson } from "../output/print.js";
import { safeLine, safeText } from "../output/safe-text.js";
import { styled } from "../output/style.js";
import { DEFAULT_TENANT } from "../run-key.js";
import { loadConfig } from "../setup/config-file.js";
import { readerOf, withEnvironment, withInstance } from "../setup/instance.js";
import { chooseStore } from "../setup/store.js";

interface Flags extends StoreFlags, JsonFlag {
  readonly tenant?: string;
  readonly agent?: string;
  readonly sampleRate?: number;
}

type Subject = { runId: string; tenantId: string; agentName: string | undefined };

/** The store does not keep why it lacks a run, so this goes by the options that we are given. */
async function explainAbsent(
  subject: Subject,
  flags: Flags,
  { store, options }: SpotcheckConfig,
): Promise<string> {
  const sampleRate = flags.sampleRate ?? options?.sampleRate;
  const absent = `The store has no run "${subject.runId}" of the tenant "${subject.tenantId}".`;
  if (!sampleRate && flags.sampleRate === undefined) {
    const fraction = sampleFraction(subject.runId).toFixed(4);
    return `${absent}\nIts id hashes to ${fraction}, so only a sample rate above that takes it.\nGive --sample-rate or --config for the full answer, and --tenant if it has one.`;
  }
  // The gates answer only on an instance that has a judge. It judges nothing.
  const gated = {
    store,
    options: { ...options, sampleRate },
    judges: [toolErrors()],
    worker: false,
  };
  return `${absent}\n${await withInstance(gated, (spotcheck) => spotcheck.explain(subject))}`;
}

async function explain(runId: string, flags: Flags): Promise<void> {
  const subject = { runId, tenantId: flags.tenant ?? DEFAULT_TENANT, agentName: flags.agent };
  const loaded = withEnvironment(await loadConfig(flags), { enabled: true });
  const config = { ...loaded, store: await chooseStore(flags, loaded, { mustExist: true }) };
  const { items, stored } = await withInstance(readerOf(config), async (spotcheck) => {
    const { items } = await spotcheck.results({ runId, tenantId: subject.tenantId });
    const isStored = items.length > 0 || (await spotcheck.getRun(subject));
    return { items, stored: isStored && (await spotcheck.explain(subject)) };
  });
  const explanation = stored ?? (await explainAbsent(subject, flags, config));
  if (flags.json)
    return printJson({ runId, tenantId: subject.tenantId, explanation, results: items });

  print(safeText(explanation));
  for (const { judge, status, reason } of items) {
    if (status !== "scored" || !reason) continue;
    print(`\n${styled("bold", safeLine(judge))}\n${safeText(reason).replace(/^/gm, "  ")}`);
  }
}

export function explainCommand(): Command {
  return defineCommand("explain <run-id>", "say why a run was or was not judged, and how", [
    storeFlags(),
    tenantFlag(),
    new Option("--agent <name>", "the run's agent, if it is not in the store"),
    new Option("--sample-rate <rate>", "the rate that was in force").argParser(rate),
    jsonFlag(),
  ]).action(explain);
}
