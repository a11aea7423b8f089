import { createRequire } from "node:module";
import { SpotcheckError } from "@spotcheck/core";
import type Driver from "better-sqlite3";

// A CommonJS bundle has no `import.meta.url`.
const requireHere = (): NodeJS.Require => createRequire(import.meta.url ?? __filename);

/** Where another thread finds the driver. */
export function driverFile(): string {
  return requireHere().resolve("better-sqlite3");
}

/** Loads the native driver, unless that would crash the process. */
export async function loadDriver(): Promise<typeof Driver> {
  if (Number.parseInt(process.versions.node, 10) < 22) {
    const { version } = requireHere()("better-sqlite3/package.json");
    if (Number.parseInt(version, 10) >= 13) {
      throw new SpotcheckError(
        "invalid-config",
        `better-sqlite3 ${version} needs Node 22 or newer, but this is ${process.versions.node}. ` +
          "Upgrade Node, or install better-sqlite3@12.",
      );
    }
  }
  return (await import("better-sqlite3")).default;
}
