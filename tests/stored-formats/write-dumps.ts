// Writes the sample to each database and dumps it. Run it when a release changes a stored format,
// and keep the earlier dumps, since they are what the next migration is tested on.
// Usage: TEST_POSTGRES_URL=… TEST_POSTGRES_BIN=… node tests/stored-formats/write-dumps.ts NAME
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { manualClock } from "@spotcheck/core/testing";
import { postgresStore } from "@spotcheck/postgres";
import { sqliteStore } from "@spotcheck/sqlite";
import Database from "better-sqlite3";
import pg from "pg";
import { setDatabaseTime } from "../support/database-time.ts";
import { postgresBin, postgresUrl } from "../support/outside.ts";
import { readSample, TIME, writeSample } from "./sample.ts";

function dumpSqlite(path: string) {
  const db = new Database(path);
  const column = (sql: string) => db.prepare<[], string>(sql).pluck().all();
  const definitions = (where: string) =>
    column(
      `SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite_%' AND ${where} ORDER BY rowid`,
    );
  const lines = [
    ...["application_id", "user_version"].map(
      (name) => `PRAGMA ${name} = ${db.pragma(name, { simple: true })}`,
    ),
    ...definitions("type <> 'trigger'"),
  ];
  const tables = column(
    "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name = 'sqlite_sequence', name",
  );
  for (const table of tables) {
    if (table === "sqlite_sequence") lines.push("DELETE FROM sqlite_sequence");
    const values = column(`SELECT 'quote(' || name || ')' FROM pragma_table_info('${table}')`);
    const rows = column(`SELECT concat_ws(', ', ${values}) FROM ${table}`);
    lines.push(...rows.map((row) => `INSERT INTO ${table} VALUES (${row})`));
  }
  // Last, so that restoring the rows sets off none.
  lines.push(...definitions("type = 'trigger'"));
  db.close();
  return lines.map((line) => `${line};\n`).join("");
}

async function sqlite() {
  const directory = mkdtempSync(join(tmpdir(), "spotcheck-"));
  const path = join(directory, "sample.db");
  const store = sqliteStore({ path, clock: manualClock(TIME) });
  await writeSample(store);
  const written = { dump: dumpSqlite(path), contents: await readSample(store) };
  rmSync(directory, { recursive: true });
  return written;
}

async function postgres(connectionString: string, bin: string) {
  const schema = "spotcheck_sample";
  const pool = new pg.Pool({ connectionString });
  const store = postgresStore({ pool, schema });
  await store.now();
  try {
    const real = await pool.query(`SELECT pg_get_functiondef('${schema}.now_ms'::regproc) AS sql`);
    await setDatabaseTime(pool, schema, TIME);
    await writeSample(store);
    const contents = await readSample(store);
    await pool.query(real.rows[0].sql);
    const flags = ["--inserts", "--no-owner", "--no-privileges", `--schema=${schema}`];
    const dump = execFileSync(join(bin, "pg_dump"), [...flags, connectionString], {
      encoding: "utf8",
    });
    // Without comments and psql's own commands, any client can run it.
    return { dump: dump.replaceAll(/^(--.*|\\.*)?\n/gm, ""), contents };
  } finally {
    await pool.query(`DROP SCHEMA ${schema} CASCADE`);
    await pool.end();
  }
}

const name = process.argv[2];
if (!name || !postgresUrl || !postgresBin) {
  throw new Error("Give a name for the dumps, and set TEST_POSTGRES_URL and TEST_POSTGRES_BIN.");
}
const written = { sqlite: await sqlite(), postgres: await postgres(postgresUrl, postgresBin) };
const folder = join(import.meta.dirname, "fixtures", name);
mkdirSync(folder, { recursive: true });
for (const [database, { dump, contents }] of Object.entries(written)) {
  const options = { flag: "wx" };
  writeFileSync(join(folder, `${database}.sql`), dump, options);
  writeFileSync(
    join(folder, `${database}.json`),
    `${JSON.stringify(contents, null, 2)}\n`,
    options,
  );
}
