import { existsSync } from "node:fs";
import type { SpotcheckConfig, Store } from "@spotcheck/core";
import type { StoreFlags } from "../flags/store-flags.js";
import { UsageError } from "../usage-error.js";
import { optionalPackage } from "./optional-package.js";

const DEFAULT_PATH = "spotcheck.db";

async function storeAt(db: string, mustExist: boolean): Promise<Store> {
  // Messages name only the scheme, because a URL may hold a password.
  const scheme = /^([a-z][\w+.-]+):\/\//i.exec(db)?.[1]?.toLowerCase();
  if (scheme === "postgres" || scheme === "postgresql") {
    const loading = import("@spotcheck/postgres");
    const { postgresStore } = await optionalPackage(loading, "PostgreSQL", "@spotcheck/postgres");
    return postgresStore({ connectionString: db, migrate: !mustExist });
  }
  if (scheme || !db.trim()) {
    const found = scheme ? `a ${scheme}:// URL` : "empty";
    throw new UsageError(`--db must be a SQLite file or a postgres:// URL, but is ${found}.`);
  }
  if (mustExist && !existsSync(db)) {
    throw new UsageError(
      `There is no database at ${db}. Name one with --db, or make one with \`spotcheck run <file>\`.`,
    );
  }
  const { sqliteStore } = await import("@spotcheck/sqlite");
  return sqliteStore({ path: db });
}

/** `--db`, else the configuration's store, else `spotcheck.db`. Nothing is opened yet. */
export async function chooseStore(
  { db }: StoreFlags,
  config: SpotcheckConfig,
  { mustExist }: { mustExist: boolean },
): Promise<Store> {
  if (db === undefined && config.store) return config.store;
  return storeAt(db ?? DEFAULT_PATH, mustExist);
}
