import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { chromiumPath } from "../../../tests/support/outside.js";
import { scratchDir } from "../../../tests/support/scratch.js";
import { renderReport, serve } from "../src/index.js";
import { withBrowser } from "../test/browser.js";
import { MARKUP, markupRun } from "../test/markup.js";
import { gradedRun, times, world } from "../test/world.js";

async function violations(page: Page) {
  await page.evaluate(axe.source);
  // Its own requests for style sheets are against the page's policy.
  const found = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
  return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

describe.skipIf(!chromiumPath)("in a browser", () => {
  const open = withBrowser();

  test.each([
    { colorScheme: "light", viewport: { width: 1280, height: 800 } },
    { colorScheme: "dark", viewport: { width: 360, height: 700 } },
  ] as const)("axe finds nothing on any page: $colorScheme, $viewport.width wide", async (look) => {
    const { spotcheck, feed } = world({ options: { minSampleSize: 2 } });
    const server = await serve({ spotcheck, port: 0, token: "t" });
    onTestFinished(server.close);
    const page = await open(server.url, look);
    async function check(selector: string) {
      await page.locator(selector).first().waitFor();
      expect.soft(await violations(page), selector).toEqual([]);
    }
    await check(".sign-in");
    await page.getByLabel("Token").pressSequentially("t\n");
    await check(".first-run");

    const ago = (minutes: number) => ({ completedAt: Date.now() - minutes * 60_000 });
    await feed([
      markupRun(),
      gradedRun("x", "fail"),
      ...times(4, (i) => gradedRun(`r${i}`, i, ago(5 * i))),
    ]);
    const key = { tenantId: MARKUP, runId: MARKUP };
    await spotcheck.label([
      { ...key, author: "a", pass: true },
      { ...key, author: "b", pass: false },
      { runId: "r0", pass: true },
    ]);
    await spotcheck.promote({ ...key, set: "hard" });
    await spotcheck.feedback({ ...key, positive: true, comment: "Thanks." });
    await page.reload();
    for (const [place, selector] of [
      ["?groupBy=metadata.grade", ".slices"],
      ["runs?status=any", ".results"],
      [`run?${new URLSearchParams({ ...key, list: "?window=all" })}`, ".label"],
      ["calibration", ".disagreements"],
      ["feedback", ".opinion"],
      ["why?judge=graded", ".kinds"],
      [
        `conversation?${new URLSearchParams({ tenantId: MARKUP, conversationId: MARKUP })}`,
        ".turns",
      ],
      ["test-sets", ".test-set"],
      ["run?runId=none", "h1:text('Not found')"],
      ["review", ".conversation"],
    ] as const) {
      await page.goto(`${server.url}/#/${place}`);
      await check(selector);
    }
    await page.keyboard.press("p");
    await check(".verdict");

    const path = join(scratchDir(), "report.html");
    writeFileSync(path, await renderReport(spotcheck));
    const report = await open(pathToFileURL(path).href, look);
    await report.evaluate(
      "for (const fold of document.querySelectorAll('details')) fold.open = true",
    );
    expect(await violations(report)).toEqual([]);
  });
});
