import { isSampled } from "@spotcheck/core";
import { expect, it } from "vitest";
import { runNode } from "../../tests/support/run-node.js";
import { scratchDir } from "../../tests/support/scratch.js";

it("samples, judges, raises one alert after the fault and exits, each time that it is run", async () => {
  const cwd = scratchDir();
  const sampled = Array.from({ length: 1100 }, (_, n) => `ticket-${n}`).filter((id) =>
    isSampled(id, 0.25),
  );
  for (const _time of [1, 2]) {
    const { code, stdout, stderr } = await runNode(new URL("demo.ts", import.meta.url), [], {
      cwd,
    });
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout.match(/ALERT .*/g)).toEqual([
      expect.stringMatching(/low-score \(firing\).*tool-errors/),
    ]);
    expect(stdout.indexOf("ALERT")).toBeGreaterThan(stdout.indexOf("Release 1.1"));
    expect(stdout).toContain(`${sampled.length} were sampled`);
    expect(stdout).toMatch(/Why:\n.* fell from .*\n {2}Runs with release=1\.1 average/);
    expect(stdout).toMatch(/find_order failed with "the orders service refused .* That is new/);
    expect(stdout.trimEnd().endsWith("spotcheck serve --db spotcheck-demo.db")).toBe(true);
  }
});
