import { join } from "node:path";
import { createSpotcheck } from "@spotcheck/core";
import { sqliteStore } from "@spotcheck/sqlite";
import { expect, it } from "vitest";
import { runNode } from "../../tests/support/run-node.js";
import { scratchDir } from "../../tests/support/scratch.js";

it("stores each run before the function is killed, and judges on the schedule", async () => {
  const path = join(scratchDir(), "scores.db");
  const invoke = async (...args: string[]) =>
    (
      await runNode(new URL("invoke.ts", import.meta.url), [path, ...args], {
        env: { CRON_SECRET: "s" },
      })
    ).stdout;
  const reader = createSpotcheck({ store: sqliteStore({ path }) });

  for (const id of ["a", "b", "a"]) expect(await invoke("chat", id)).toContain("You asked");
  expect(await reader.status()).toMatchObject({
    pending: 2,
    counts: { admitted: 2, duplicate: 1 },
  });
  expect(await invoke("cron")).toBe('{"pending":0}');
  expect(await reader.summary()).toMatchObject([{ scored: 2, mean: 100 }]);
  await reader.close();
});
