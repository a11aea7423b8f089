// Writes history with SQL, since a million runs through the API would take far longer. Result i
// completed i seconds before NOW, so every size has the same density and a longer past.
import Database from "better-sqlite3";
import pg from "pg";
import { storeHash } from "../../packages/core/dist/adapter/index.js";

export const NOW = Date.UTC(2030, 0, 1);

const TENANT = "'tenant-' || (i % 20)";
const AGENT = "'agent-' || (i % 3)";
const JUDGE = "'judge-' || (i % 7)";
const STATUS = "CASE WHEN i % 101 = 0 THEN 'failed' ELSE 'scored' END";
const SCORE = "CASE WHEN i % 101 <> 0 THEN i * 37 % 103 % 100 END";
const TIME = `${NOW} - i * 1000`;
const FACTS = `'{"score":50,"completedAt":' || (${TIME}) || ',"model":"${"m".repeat(220)}"}'`;
const TEXTS = `'{"reason":"${"r".repeat(200)}"}'`;

export function fillSqlite(path: string, size: number): void {
  const db = new Database(path).function("hash", (text) => storeHash(text));
  const series = `WITH RECURSIVE series (i) AS (
    SELECT ${size} UNION ALL SELECT i - 1 FROM series WHERE i > 1)`;
  db.exec(`
    PRAGMA cache_size = -500000;
    ${series} INSERT INTO runs (tenant_id, run_id, admitted_at, inclusion_probability, body)
    SELECT ${TENANT}, hash(i), ${TIME}, 1, '{}' FROM series;
    ${series} INSERT INTO results (tenant_id, run_id, agent_name, judge, version, status, score,
      completed_at, judged_at, seen, facts, texts)
    SELECT ${TENANT}, hash(i), ${AGENT}, ${JUDGE}, '1', ${STATUS}, ${SCORE}, ${TIME}, ${TIME}, 1,
      ${FACTS}, ${TEXTS} FROM series;
    PRAGMA wal_checkpoint(TRUNCATE)`);
  db.close();
}

export async function fillPostgres(
  connectionString: string,
  schema: string,
  size: number,
): Promise<void> {
  const hash = (text: string) => `left(encode(sha256((${text})::bytea), 'hex'), 32)::uuid`;
  const series = `generate_series(${size}::bigint, 1, -1) AS i`;
  const run = hash("i::text");
  const pool = new pg.Pool({ connectionString });
  await pool.query(`
    SET search_path = ${schema};
    INSERT INTO known_runs SELECT ${run} FROM ${series};
    INSERT INTO runs SELECT ${run}, ${hash(TENANT)}, ${TIME}, 1, '{}' FROM ${series};
    INSERT INTO results (run, tenant, run_id, agent, judge, version, status, score, completed_at,
      judged_at, facts, texts)
    SELECT ${run}, ${hash(TENANT)}, ${run}, ${hash(AGENT)}, ${hash(JUDGE)}, ${hash("'1'")},
      ${STATUS}, ${SCORE}, ${TIME}, ${TIME}, ${FACTS}, ${TEXTS} FROM ${series};
    ANALYZE known_runs, runs, results`);
  await pool.end();
}
