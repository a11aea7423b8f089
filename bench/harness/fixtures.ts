import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database } from "../subjects/database.ts";
import { nextMessage, startProbe } from "./probe.ts";

const POSTGRES = join(import.meta.dirname, "../../scripts/postgres");

export async function withFolder<Value>(use: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), "spotcheck-bench-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Starts the model's stand-in, in a process of its own so that its work is nobody's figure. */
export async function withMock<Value>(
  mode: "answer" | "hang",
  use: (baseURL: string) => Promise<Value>,
): Promise<Value> {
  const mock = startProbe("mock", { mode });
  try {
    return await use(await nextMessage<string>(mock));
  } finally {
    mock.kill();
  }
}

export function withPostgres<Value>(use: (url: string) => Promise<Value>): Promise<Value> {
  return withFolder(async (folder) => {
    chmodSync(folder, 0o755);
    try {
      return await use(execFileSync(POSTGRES, ["start", folder], { encoding: "utf8" }).trim());
    } finally {
      execFileSync(POSTGRES, ["crash", folder]);
    }
  });
}

/** Runs a measure on each database, or on the one in BENCH_DATABASE. Each label is a new store. */
export async function onBothDatabases(
  measure: (name: string, databaseOf: (label: string) => Database) => Promise<void>,
): Promise<void> {
  const only = process.env.BENCH_DATABASE;
  if (only !== "postgres") {
    await withFolder((folder) => measure("SQLite", (label) => ({ path: join(folder, label) })));
  }
  if (only !== "sqlite") {
    await withPostgres((connectionString) =>
      measure("PostgreSQL", (schema) => ({ connectionString, schema })),
    );
  }
}
