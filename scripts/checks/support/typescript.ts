import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../workspace.ts";

export const COMPILERS = ["typescript", "typescript5"] as const;

/** What a careful user would have. */
const OPTIONS = {
  target: "ES2023",
  module: "NodeNext",
  types: ["node"],
  strict: true,
  noUncheckedIndexedAccess: true,
  verbatimModuleSyntax: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Compiles files in a folder, and returns the errors. Each starts with its file, if it has one. */
export function typeErrors(
  directory: string,
  files: string[],
  options: object = {},
  compiler: (typeof COMPILERS)[number] = "typescript",
): string[] {
  const config = { compilerOptions: { ...OPTIONS, ...options }, files };
  writeFileSync(join(directory, "tsconfig.json"), JSON.stringify(config));
  const tsc = join(ROOT, "node_modules", compiler, "bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
    cwd: directory,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  if (status === 0) return [];
  return (`${stdout}${stderr}`.trim() || `tsc exited with ${status}.`).split(/\n(?=\S)/);
}
