import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder, which is removed when the current test ends. */
export function scratchDir(): string {
  const directory = mkdtempSync(join(tmpdir(), "spotcheck-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
