import pg from "pg";
import { describe, expect, it, onTestFinished } from "vitest";
import { postgresUrl } from "../../../tests/support/outside.js";
import { admission, claim, settle } from "../../../tests/support/store-samples.js";
import { scratchSchema } from "../test/database.js";
import { postgresStore } from "./index.js";

/** A store on one connection, which reports how many rows each statement read and then dropped. */
async function explained() {
  const schema = scratchSchema();
  const pool = new pg.Pool({ connectionString: postgresUrl, max: 1 });
  const plans: string[] = [];
  pool.on("connect", (client) => client.on("notice", ({ message }) => plans.push(`${message}`)));
  const store = postgresStore({ pool, schema });
  onTestFinished(() => store.close().then(() => pool.end()));
  await store.now();
  await pool.query(`ALTER TABLE ${schema}.jobs SET (autovacuum_enabled = false)`);

  async function plansOf(work: () => Promise<unknown>) {
    await pool.query(`LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0;
      SET auto_explain.log_analyze = on; SET auto_explain.log_nested_statements = on;
      SET auto_explain.log_level = notice`);
    plans.length = 0;
    await work();
    return plans;
  }
  return { store, plansOf, analyze: () => pool.query(`ANALYZE ${schema}.jobs`) };
}

describe.skipIf(!postgresUrl)("judging a job reads few rows of a deep backlog", () => {
  it.each(["never", "when empty", "when short", "when deep"])("analyzed %s", async (when) => {
    const { store, plansOf, analyze } = await explained();
    const judgeOne = async () =>
      Promise.all((await claim(store, 1)).map((job) => settle(store, job)));
    if (when === "when empty") await analyze();
    await store.admit(["a", "b", "c"].map((id) => admission(id)));
    if (when === "when short") await analyze();
    await judgeOne();
    await store.admit(
      Array.from({ length: 4000 }, (_, at) => admission(`${at}`, "", `${at % 500}`)),
    );
    if (when === "when deep") await analyze();

    const plans = await plansOf(judgeOne);
    expect(plans.join()).toContain("DELETE FROM");
    const readsMany = /(actual [^)]*rows=|Rows Removed by [\w ]+: )\d{3}/;
    expect(plans.filter((plan) => readsMany.test(plan))).toEqual([]);
  });
});
