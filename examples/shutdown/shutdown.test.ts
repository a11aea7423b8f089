import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";
import { sqliteStore } from "@spotcheck/sqlite";
import { expect, it, onTestFinished } from "vitest";
import { scratchDir } from "../../tests/support/scratch.js";

it("exits by itself on SIGTERM, with every run stored and no job left under a lease", async () => {
  const path = join(scratchDir(), "scores.db");
  const child = spawn(process.execPath, [join(import.meta.dirname, "server.ts"), path]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const { port } = JSON.parse(String((await once(child.stdout, "data"))[0]));

  const ask = async () =>
    (await fetch(`http://127.0.0.1:${port}`, { method: "POST", body: "Hi" })).text();
  await Promise.all(Array.from({ length: 50 }, ask));
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([0, null]);

  const next = createSpotcheck({
    options: { enabled: true },
    judges: [emptyResponse()],
    store: sqliteStore({ path }),
    worker: "manual",
  });
  expect((await next.status()).queue.filter(({ leased }) => leased > 0)).toEqual([]);
  await next.drain();
  expect(await next.summary()).toMatchObject([{ scored: 50 }]);
  await next.close();
});
