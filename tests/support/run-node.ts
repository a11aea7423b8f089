import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

interface Options {
  env?: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
}

/** Runs a script in a real process, and resolves however it exits. */
export function runNode(script: URL | string, args: string[] = [], options: Options = {}) {
  const path = script instanceof URL ? fileURLToPath(script) : script;
  const { env, cwd, input } = options;
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      [path, ...args],
      { env: { ...process.env, ...env }, cwd, maxBuffer: 2 ** 28, timeout: 300_000 },
      (_error, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}
