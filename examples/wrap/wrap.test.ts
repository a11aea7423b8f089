import { expect, it } from "vitest";
import { runNode } from "../../tests/support/run-node.js";

it("streams the answer, and scores both runs", async () => {
  const { code, stdout } = await runNode(new URL("wrap.ts", import.meta.url));
  expect([code, stdout.split("\n").filter(Boolean)]).toEqual([
    0,
    [
      "From 9:00 to 17:00.",
      "acme/request-2 empty-response: 0",
      "acme/request-1 empty-response: 100",
    ],
  ]);
});
