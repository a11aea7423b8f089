// Fills the disk, by way of a limit on file size, then lifts the limit and goes on.
import { execFileSync } from "node:child_process";
import { sqliteStore } from "@spotcheck/sqlite";
import { admission, claim } from "../../../tests/support/store-samples.ts";

const limitFileSize = (bytes: string) =>
  execFileSync("prlimit", [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

const store = sqliteStore({ path: process.argv[2] ?? "" });
const admit = (index: number) => store.admit([admission(`run-${index}`, "x".repeat(50_000))]);

limitFileSize("1000000");
let stored = 0;
let code: unknown;
while (!code && stored < 100) {
  await admit(stored).then(
    () => stored++,
    (error) => (code = error.code),
  );
}
limitFileSize("unlimited");
const [again] = await admit(stored);
console.log(JSON.stringify({ code, again, lost: stored + 1 - (await claim(store)).length }));
