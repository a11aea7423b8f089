import { expect, it } from "vitest";
import { runNode } from "../../tests/support/run-node.js";

it("passes the required part of the conformance suite under node:test", async () => {
  const { code, stdout } = await runNode(new URL("conformance.ts", import.meta.url));
  expect(stdout).toMatch(/\bfail 0\b/);
  expect(stdout).toContain("admission: one of many racers gets the last slot");
  expect(stdout).not.toContain("maintenance:");
  expect(code).toBe(0);
});
