import { describe, expect, onTestFinished, test } from "vitest";
import { chromiumPath } from "../../../tests/support/outside.js";
import { serve } from "../src/index.js";
import { link, withBrowser } from "../test/browser.js";
import { gradedRun, world } from "../test/world.js";

describe.skipIf(!chromiumPath)("a run's page", () => {
  const open = withBrowser();

  test("links to the run's trace", async () => {
    const { spotcheck, feed } = world();
    await feed([gradedRun("r", 1, { traceId: '"><b>' })]);
    const server = await serve({
      spotcheck,
      port: 0,
      traceUrl: "https://traces.example/{traceId}",
    });
    onTestFinished(server.close);
    const page = await open(`${server.url}/#/run?tenantId=default&runId=r`);
    expect(await link(page, '"><b>').getAttribute("href")).toBe(
      "https://traces.example/%22%3E%3Cb%3E",
    );
  });
});
