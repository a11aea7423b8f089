// One of several processes that start on the same new file, admit the same runs and judge them.
import { sqliteStore } from "@spotcheck/sqlite";
import { race } from "../../../tests/support/store-samples.ts";

console.log(JSON.stringify(await race(sqliteStore({ path: process.argv[2] ?? "" }))));
