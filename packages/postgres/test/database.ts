import { randomBytes } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";
import { postgresUrl } from "../../../tests/support/outside.js";

export const admin = new pg.Pool({ connectionString: postgresUrl, allowExitOnIdle: true });

export async function dropSchema(schema: string) {
  await admin.query(`DROP SCHEMA IF EXISTS "${schema}" CASCADE`);
}

/** The name of a schema that does not exist yet, and is dropped when the current test ends. */
export function scratchSchema() {
  const schema = `spotcheck_test_${randomBytes(6).toString("hex")}`;
  onTestFinished(() => dropSchema(schema));
  return schema;
}
