import type { Clock } from "@spotcheck/core";
import { testStore } from "@spotcheck/core/testing";
import { afterEach, beforeAll, describe, it } from "vitest";
import { setDatabaseTime } from "../../../tests/support/database-time.js";
import { postgresUrl } from "../../../tests/support/outside.js";
import { admin, dropSchema } from "../test/database.js";
import { pgbouncer, startPooler } from "../test/pooler.js";
import { postgresStore } from "./index.js";

let connectionString = postgresUrl ?? "postgres://unused";
const schemas = new Map<string, { time: number; ready: Promise<unknown> }>();

/** Resolves once the schema exists, and its clock shows the same time as the suite's. */
function synchronise(schema: string, clock: Clock) {
  let entry = schemas.get(schema);
  if (entry?.time !== clock.now()) {
    const store = postgresStore({ connectionString, schema });
    const created = entry?.ready ?? store.now().finally(store.close);
    entry = {
      time: clock.now(),
      ready: created.then(() => setDatabaseTime(admin, schema, clock.now())),
    };
    schemas.set(schema, entry);
  }
  return entry.ready;
}

function awaiting<Methods extends object>(
  methods: Methods,
  before: () => Promise<unknown>,
): Methods {
  const entries = Object.entries(methods).map(([name, member]) => [
    name,
    typeof member === "function"
      ? (...args: unknown[]) => before().then(() => member(...args))
      : awaiting(member, before),
  ]);
  return Object.fromEntries(entries);
}

// Whatever works through the pooler works without it, and the other tests go to the server itself.
describe.skipIf(!postgresUrl)(`conformance${pgbouncer ? ", behind PgBouncer" : ""}`, () => {
  if (pgbouncer) {
    beforeAll(async () => {
      const pooler = await startPooler(connectionString);
      connectionString = pooler.url;
      return pooler.stop;
    });
  }

  afterEach(async () => {
    for (const schema of schemas.keys()) await dropSchema(schema);
    schemas.clear();
  });

  testStore(it, ({ clock, name }) =>
    awaiting(postgresStore({ connectionString, schema: name }), () => synchronise(name, clock)),
  );
});
