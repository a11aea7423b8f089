// One of several processes that start on the same new schema, admit the same runs and judge them.
// It never closes its store, which must not keep it alive.
import { postgresStore } from "@spotcheck/postgres";
import { race } from "../../../tests/support/store-samples.ts";

const [connectionString = "", schema] = process.argv.slice(2);
console.log(JSON.stringify(await race(postgresStore({ connectionString, schema }))));
