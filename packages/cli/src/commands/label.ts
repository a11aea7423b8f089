import type { LabelInput } from "@spotcheck/core";
import { type Command, Option } from "commander";
import { defineCommand } from "../define-command.js";
import { rangeFlag } from "../flags/range-flags.js";
import {
  type JsonFlag,
  jsonFlag,
  type StoreFlags,
  storeFlags,
  tenantFlag,
} from "../flags/store-flags.js";
import { given, numberFrom } from "../flags/values.js";
import { readLabels } from "../input/label-file.js";
import { passOf, type Range } from "../input/scale.js";
import { findSource } from "../input/source.js";
import { counted } from "../output/format.js";
import { note, print, printJson, warn } from "../output/print.js";
import { withReader } from "../setup/instance.js";
import { UsageError } from "../usage-error.js";

interface Flags
  extends StoreFlags,
    JsonFlag,
    Pick<LabelInput, "stars" | "score" | "author" | "comment" | "random"> {
  readonly about?: string;
  readonly tenant?: string;
  readonly labelRange?: Range;
}

const USAGE =
  "Write `label <run-id> pass`, `fail`, `--stars <1-5>` or `--score <0-100>`, or `label <file>`.";

async function labelsOf(
  subject: string,
  verdict: string | undefined,
  flags: Flags,
): Promise<LabelInput[]> {
  const { stars, score } = flags;
  const grades = [verdict, stars, score].filter((grade) => grade !== undefined);
  if (grades.length === 0) {
    const source = await findSource(subject).catch((error: UsageError) => {
      throw new UsageError(`${error.message} ${USAGE}`);
    });
    return (await readLabels(source, flags.labelRange, note)).map(({ input }) => input);
  }
  const pass = verdict === undefined ? undefined : passOf(verdict);
  if (grades.length > 1 || (verdict !== undefined && pass === undefined))
    throw new UsageError(USAGE);
  return [{ runId: subject, pass, stars, score }];
}

async function label(subject: string, verdict: string | undefined, flags: Flags): Promise<void> {
  const { tenant: tenantId, about: judge, author, comment, random } = flags;
  const inputs = (await labelsOf(subject, verdict, flags)).map((input) => ({
    ...{ runId: input.runId, tenantId, judge, author, comment, random },
    ...given(input),
  }));
  const labels = await withReader(flags, (spotcheck) => spotcheck.label(inputs));
  if (flags.json) printJson(labels);
  else print(`Recorded ${counted(labels.length, "label")}.`);
  if (labels.length < inputs.length) {
    warn(
      `An author has one label on a run, so ${counted(inputs.length - labels.length, "earlier row")} gave way to a later one. An author column keeps them apart.`,
    );
  }
}

export function labelCommand(): Command {
  return defineCommand(
    "label <run-id|file> [pass|fail]",
    "record a label, or a CSV or JSON Lines file of them",
    [
      storeFlags(),
      new Option("--stars <1-5>", "instead of pass or fail").argParser(numberFrom(1, 5)),
      new Option("--score <0-100>", "instead of pass or fail").argParser(numberFrom(0, 100)),
      tenantFlag(),
      new Option("--author <name>", "who gave it (default: anonymous)"),
      new Option("--about <judge>", "the judge whose question it answers (default: all)"),
      new Option("--comment <text>", "why"),
      new Option("--random", "the runs were drawn at random, so the labels may correct a score"),
      rangeFlag("label"),
      jsonFlag(),
    ],
  ).action(label);
}
