import { expect, test } from "vitest";
import { runNode } from "./support/run-node.js";

test("a short simulation meets every target for alerts and intervals", {
  timeout: 300_000,
}, async () => {
  const script = new URL("../bench/simulation/simulate.ts", import.meta.url);
  const { code, stdout, stderr } = await runNode(script, ["--quick"]);
  expect(stdout.match(/: (met|MISSED)/g), stdout + stderr).toEqual(Array(7).fill(": met"));
  expect(code).toBe(0);
});

test.each(["causes", "second-opinions", "experiments"])(
  "a short simulation of %s misses no target",
  { timeout: 300_000 },
  async (name) => {
    const script = new URL(`../bench/simulation/${name}.ts`, import.meta.url);
    const { code, stdout, stderr } = await runNode(script, ["--quick"]);
    expect(code, stdout + stderr).toBe(0);
  },
);
