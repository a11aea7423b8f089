import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "@spotcheck/core";
import { manualClock } from "@spotcheck/core/testing";
import { postgresStore } from "@spotcheck/postgres";
import { sqliteStore } from "@spotcheck/sqlite";
import Database from "better-sqlite3";
import pg from "pg";
import { describe, expect, it, onTestFinished } from "vitest";
import { setDatabaseTime } from "../support/database-time.js";
import { postgresUrl } from "../support/outside.js";
import { scratchDir } from "../support/scratch.js";
import { readSample, run, sampleInstance, TIME } from "./sample.js";

const fixtures = join(import.meta.dirname, "fixtures");

async function expectWhole(store: Store, contentsWhenWritten: string) {
  expect(await readSample(store)).toMatchObject(JSON.parse(contentsWhenWritten));

  const spotcheck = sampleInstance(store);
  const submit = async (id: string) => (await spotcheck.submit(run(id, "50"))).status;
  expect([await submit("a"), await submit("erased")]).toEqual(["duplicate", "duplicate"]);
  expect(await submit("over the cap")).toBe("capped");
  expect(await spotcheck.getRun({ tenantId: "acme", runId: "erased" })).toBeUndefined();

  // The due job is judged and the held one waits. The alert goes on, and does not fire anew.
  expect(await spotcheck.drain()).toEqual({ pending: 1 });
  expect(await spotcheck.summary({ tenantId: "acme" })).toMatchObject([
    { scored: 4, skipped: 1, failed: 1, mean: 25 },
  ]);
  expect(await spotcheck.alerts()).toMatchObject([{ kind: "low-score", state: "firing" }]);
  // Five calls before the dump and one since, each of 110 tokens at a dollar a million.
  const { budgets } = await spotcheck.status();
  expect(budgets.find(({ unit }) => unit === "usd")?.used).toBeCloseTo(0.00066, 8);
  expect(await spotcheck.retry()).toEqual({ queued: 1 });
  await spotcheck.close();
}

describe.each(readdirSync(fixtures))("the dumps of %s", (name) => {
  const read = (file: string) => readFileSync(join(fixtures, name, file), "utf8");

  it("open whole in SQLite, and work goes on from them", async () => {
    const path = join(scratchDir(), "sample.db");
    new Database(path).exec(read("sqlite.sql")).close();
    await expectWhole(sqliteStore({ path, clock: manualClock(TIME) }), read("sqlite.json"));
  });

  it.skipIf(!postgresUrl)("open whole in PostgreSQL, and work goes on from them", async () => {
    const schema = `spotcheck_restored_${process.pid}`;
    const pool = new pg.Pool({ connectionString: postgresUrl });
    onTestFinished(async () => {
      await pool.query(`DROP SCHEMA IF EXISTS ${schema}, ${schema}_queue CASCADE`);
      await pool.end();
    });
    await pool.query(`${read("postgres.sql").replaceAll("spotcheck_sample", schema)}; RESET ALL`);
    const store = postgresStore({ pool, schema });
    await store.now();
    await setDatabaseTime(pool, schema, TIME);
    await expectWhole(store, read("postgres.json"));
  });
});
