import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** An empty folder outside the repository, which is removed after the file's last check. */
export function suiteDir(): string {
  const directory = mkdtempSync(join(tmpdir(), "spotcheck-"));
  // PostgreSQL may run as another user.
  chmodSync(directory, 0o755);
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
