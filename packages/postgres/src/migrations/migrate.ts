import { SpotcheckError } from "@spotcheck/core";
import { storeHash } from "@spotcheck/core/adapter";
import type { Settings } from "../options.js";
import type { Sql } from "../sql.js";
import { CLAIMS } from "./001-claims.js";
import { TABLES } from "./001-tables.js";

/**
 * A schema's format is the number of these that it has had. Add to the end, and edit none. A
 * version of pg-boss that changes its own schema needs one too, even if that is empty.
 */
const MIGRATIONS: readonly string[] = [TABLES + CLAIMS];

export interface Inspection {
  readonly format: number;
  readonly isCurrent: boolean;
  /** Which of our two schemas exist, since an administrator may have made them for us. */
  readonly schemas: readonly string[];
}

function refuse(problem: string): never {
  throw new SpotcheckError("store-incompatible", problem);
}

/** Throws if the schema cannot be used. Writes nothing. */
export async function inspect(sql: Sql, { schema, migrate }: Settings): Promise<Inspection> {
  const [found] = await sql.rows<{ encoding: string; schemas: string[]; tables: string[] }>(
    `SELECT current_setting('server_encoding') AS encoding,
       ARRAY(SELECT nspname::text FROM pg_namespace WHERE nspname IN ($1, $2)) AS schemas,
       ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = $1) AS tables`,
    schema,
    `${schema}_queue`,
  );
  const { encoding, schemas = [], tables = [] } = found ?? {};
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    refuse(`The database's encoding is ${encoding}, which cannot hold all text. Use UTF8.`);
  }
  if (tables.length > 0 && !tables.includes("spotcheck_format")) {
    refuse(`The schema "${schema}" holds other tables than Spotcheck's. Choose another schema.`);
  }
  const [{ version: format } = { version: 0 }] =
    tables.length > 0
      ? await sql.rows<{ version: number }>("SELECT version FROM $own.spotcheck_format")
      : [];
  if (format > MIGRATIONS.length) {
    refuse(
      `The schema "${schema}" has format ${format}, from a newer Spotcheck; this one reads up to ` +
        `format ${MIGRATIONS.length}. Upgrade @spotcheck/postgres. Nothing was changed.`,
    );
  }
  const isCurrent = format === MIGRATIONS.length;
  if (!isCurrent && !migrate) {
    refuse(
      `The database has ${format === 0 ? "no" : "an older"} Spotcheck store in the schema ` +
        `"${schema}". Check the URL and the schema, or first start a process that may migrate.`,
    );
  }
  return { format, isCurrent, schemas };
}

/** Brings our schema up to date, within a transaction. pg-boss's must be so already. */
export async function migrate(sql: Sql, settings: Settings): Promise<void> {
  await sql.lock("migration", [storeHash()]);
  // Look again under the lock, since another process may have come first.
  const { format, schemas } = await inspect(sql, settings);
  if (!schemas.includes(settings.schema)) await sql.rows("CREATE SCHEMA $own");
  for (const migration of MIGRATIONS.slice(format)) await sql.rows(migration);
  await sql.rows("UPDATE $own.spotcheck_format SET version = $1", MIGRATIONS.length);
}
