import type { Pool } from "pg";

/**
 * The PostgreSQL store reads the time from one SQL function and has no other clock, so a test sets
 * the time by replacing that function. Everything else runs as in production.
 */
export async function setDatabaseTime(pool: Pool, schema: string, timeMs: number) {
  await pool.query(
    `CREATE OR REPLACE FUNCTION ${schema}.now_ms() RETURNS bigint LANGUAGE sql STABLE
     AS 'SELECT ${timeMs}::bigint'`,
  );
}
