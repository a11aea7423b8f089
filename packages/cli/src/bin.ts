#!/usr/bin/env node
import { SpotcheckError } from "@spotcheck/core";
import { CommanderError } from "commander";
import { EXIT } from "./exit-code.js";
import { complain } from "./output/print.js";
import { safeText } from "./output/safe-text.js";
import { createProgram } from "./program.js";
import { codeOf, messageOf, UsageError } from "./usage-error.js";

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.trouble;
  const isSystemError = error instanceof Error && "syscall" in error;
  if (error instanceof UsageError || error instanceof SpotcheckError || isSystemError) {
    complain(messageOf(error));
  } else {
    process.stderr.write(`${safeText((error instanceof Error && error.stack) || String(error))}\n`);
  }
  return EXIT.trouble;
}

// A reader that has seen enough, such as `head`, is no fault and must not change the exit code.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") process.exitCode = exitCodeFor(error);
});
process.stderr.on("error", () => {});
// Node's own code for a crash is 1, which here means that --fail-under failed.
process.on("uncaughtException", (error) => process.exit(exitCodeFor(error)));

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}

// A configuration file's connections, or a judge that ignores its signal, may still be alive.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((resolve) => stream.write("", resolve));
}
process.exit();
