import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";

const run = (file: string, ...args: string[]) =>
  execFileSync(file, args, { encoding: "utf8" }).trim();

it("leaves the caller's own calls alone on Node 20, where contexts go by promise hooks", () => {
  const node = join(run(join(import.meta.dirname, "../../../scripts/find-node"), "20"), "node");
  expect(run(node, join(import.meta.dirname, "../test/own-calls.mjs"))).toBe("after,agent,during");
});
