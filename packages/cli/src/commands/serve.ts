import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import {
  batchFlag,
  type JudgeFlags,
  judgeFlags,
  type SpendingFlags,
  spendingFlags,
} from "../flags/judge-flags.js";
import { type SamplingFlags, samplingFlags, withSampling } from "../flags/sampling-flags.js";
import { type StoreFlags, storeFlags } from "../flags/store-flags.js";
import { durationText, list, wholeNumberFrom } from "../flags/values.js";
import { note, print } from "../output/print.js";
import { loadConfig } from "../setup/config-file.js";
import { residentOf, withInstance } from "../setup/instance.js";
import { judgingConfig } from "../setup/judging.js";
import { chooseStore } from "../setup/store.js";
import { stopRequested } from "../stop-signal.js";

interface Flags extends StoreFlags, JudgeFlags, SamplingFlags, SpendingFlags {
  readonly port: number;
  readonly host?: string;
  readonly allowedHost?: string[];
}

async function serveStore(flags: Flags): Promise<void> {
  const { serve } = await import("@spotcheck/server");
  const file = await loadConfig(flags);
  const loaded = residentOf(file, { enabled: flags.sampleRate !== undefined });
  const config = await judgingConfig(flags, loaded);
  const store = await chooseStore(flags, config, { mustExist: false });
  const options = withSampling(config.options, flags);
  await withInstance({ ...config, store, options }, async (spotcheck) => {
    const { port, host, allowedHost: allowedHosts } = flags;
    const server = await serve({
      spotcheck,
      port,
      host,
      allowedHosts,
      token: process.env.SPOTCHECK_TOKEN,
    });
    const stopping = stopRequested();
    try {
      // Finds out now, and not on the first page, if the store cannot be used.
      const isEmpty = (await spotcheck.results({ limit: 1 })).items.length === 0;
      print(`Spotcheck is at ${server.url}`);
      if (isEmpty) note("The store has no results yet. Is --db right?");
      if (!spotcheck.options.enabled && flags.sampleRate !== undefined) {
        note("enabled is false, so runs that are sent to POST /api/runs are not judged.");
      } else if (!spotcheck.options.enabled || spotcheck.options.sampleRate === 0) {
        note("To have runs judged that are sent to POST /api/runs, add --sample-rate.");
      }
      await stopping;
    } finally {
      await server.close();
    }
  });
}

export function serveCommand(): Command {
  return defineCommand("serve", "start the dashboard and the HTTP API", [
    storeFlags(),
    new Option("--port <n>", "0 takes any free one")
      .argParser(wholeNumberFrom(0, 65_535))
      .default(4680),
    new Option("--host <address>", "any but loopback needs SPOTCHECK_TOKEN (default: 127.0.0.1)"),
    new Option("--allowed-host <name>", "a name that a reverse proxy uses; repeatable").argParser(
      list,
    ),
    judgeFlags(),
    batchFlag(),
    samplingFlags(),
    new Option(
      "--conversation-idle <duration>",
      "quiet time before a conversation is judged (default: 10m)",
    )
      .argParser(durationText)
      .helpGroup("Limits:"),
    spendingFlags(),
  ]).action(serveStore);
}
