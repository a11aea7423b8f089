import type { Store } from "@spotcheck/core";

export type Database = { path: string } | { connectionString: string; schema: string };

export async function openStore(database: Database): Promise<Store> {
  if ("path" in database) return (await import("@spotcheck/sqlite")).sqliteStore(database);
  return (await import("@spotcheck/postgres")).postgresStore(database);
}
