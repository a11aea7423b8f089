import { randomBytes } from "node:crypto";
import type { Clock } from "@spotcheck/core";
import pg from "pg";
import { onTestFinished } from "vitest";
import { postgresUrl } from "../../../tests/support/outside.js";

export const admin = new pg.Pool({ connectionString: postgresUrl, allowExitOnIdle: true });

export async function dropSchemas(schema: string) {
  await admin.query(`DROP SCHEMA IF EXISTS "${schema}", ${schema}_queue CASCADE`);
}

/** The name of a schema that does not exist yet, and is dropped when the current test ends. */
export function scratchSchema() {
  const schema = `spotcheck_test_${randomBytes(6).toString("hex")}`;
  onTestFinished(() => dropSchemas(schema));
  return schema;
}

/**
 * The store reads the time from one SQL function and has no other clock, so a test moves time by
 * replacing that function. Everything else runs as in production.
 */
export async function setDatabaseTime(schema: string, clock: Pick<Clock, "now">) {
  await admin.query(
    `CREATE OR REPLACE FUNCTION ${schema}.now_ms() RETURNS bigint LANGUAGE sql STABLE
     AS 'SELECT ${clock.now()}::bigint'`,
  );
}
