import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { memoryStore, type SpotcheckConfig } from "@spotcheck/core";
import { sqliteStore } from "@spotcheck/sqlite";
import { Hono } from "hono";
import type { Page } from "playwright-core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chromiumPath } from "../../../tests/support/outside.js";
import { scratchDir } from "../../../tests/support/scratch.js";
import { type AppOptions, createApp, serve } from "../src/index.js";
import { withBrowser } from "../test/browser.js";
import { MARKUP, markupRun } from "../test/markup.js";
import { collapse, gradedRun, times, world } from "../test/world.js";

async function served(config?: SpotcheckConfig, options?: Partial<AppOptions>) {
  const { spotcheck, feed } = world(config);
  const server = await serve({ spotcheck, port: 0, ...options });
  onTestFinished(server.close);
  return { spotcheck, feed, ...server };
}

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name });

/** Waits for the text, since pages load their data after they appear. */
function shows(page: Page, selector: string, text: string | RegExp) {
  const read = async () => (await page.locator(selector).allInnerTexts()).join(" ");
  return expect
    .poll(async () => (await read()).replace(/\s+/g, " "), { timeout: 20_000 })
    .toMatch(text);
}

describe.skipIf(!chromiumPath)("in a browser", () => {
  const open = withBrowser();

  test("from an alert to the worst run, to a label, to calibration, to a test set", async () => {
    const store = sqliteStore({ path: join(scratchDir(), "spotcheck.db") });
    const { spotcheck, feed, url } = await served({ store });
    await feed([
      ...times(24, (i) => gradedRun(`run-${i}`, 40)),
      gradedRun("the/worst", 5),
      gradedRun("other-agent", 0, { agentName: "sales" }),
    ]);
    await spotcheck.label({ runId: "run-0", pass: false });

    const page = await open(`${url}/#/calibration`);
    await shows(page, ".stats", "Agreement 100% on 1 labelled run");
    await link(page, "Overview").click();
    await shows(page, ".firing", /Low score.*averages 38\.6 over 25 scores/);
    await link(page, "See worst runs").click();
    await page.locator("tbody a").first().click();
    await shows(page, "h1", "the/worst");
    await shows(page, ".conversation", "Answer the/worst");

    await page.getByLabel("Label as").fill("reviewer");
    await page.getByLabel("Comment").fill("It did answer.");
    await button(page, "Pass").click();
    await shows(page, ".label", /reviewer.*Pass It did answer/);
    await button(page, "Add to test set").click();
    await shows(page, "form", "regressions good example");

    await link(page, "Calibration").click();
    await shows(page, ".stats", "Agreement 50% on 2 labelled runs");
    await shows(page, ".disagreements", "False fail the/worst judge 5, label 100");
    expect(await spotcheck.labels({ runId: "the/worst" })).toMatchObject([{ random: false }]);
  });

  test("markup shows as text on every page", async () => {
    const { spotcheck, feed, url } = await served({ options: { minSampleSize: 1 } });
    await feed([markupRun()]);
    await spotcheck.label({
      tenantId: MARKUP,
      runId: MARKUP,
      pass: true,
      author: MARKUP,
      comment: MARKUP,
    });
    const run = `run?${new URLSearchParams({ tenantId: MARKUP, runId: MARKUP })}`;
    const page = await open(url);
    for (const [place, selector] of [
      ["", ".agent"],
      ["runs", ".results"],
      [run, ".label"],
      ["calibration", ".disagreements"],
      ["review", ".conversation"],
    ] as const) {
      await page.goto(`${url}/#/${place}`);
      await shows(page, selector, MARKUP);
      expect(await page.locator("body img, body script").count()).toBe(0);
    }
  });

  test("review goes by keyboard, and hides the verdict until the label is given", async () => {
    const { spotcheck, feed, url } = await served();
    await feed(times(11, (i) => gradedRun(`run-${i}`, 73)));
    const page = await open(`${url}/#/review`);
    await page.getByLabel("Label as").pressSequentially("pfn\n");
    for (let place = 1; place <= 11; place++) {
      await shows(page, ".review-ask", ` ${place} of 11`);
      expect(await page.locator(".review").innerHTML()).not.toMatch(/73|As graded/);
      if (place > 1) {
        await page.keyboard.press(place > 3 ? "p" : "f");
        await shows(page, ".verdict", "graded 73 As graded.");
      }
      await page.keyboard.press("n");
    }
    await shows(page, ".empty", "You labelled 10 runs");
    expect(await spotcheck.labels()).toMatchObject(
      times(10, () => ({ random: true, author: "pfn" })),
    );
    await link(page, "See calibration").click();
    await shows(page, ".calibration", /on 11 runs 100%.*Corrected by 10 random labels 80%/);
  });

  test("filters live in the URL, pages add up, and a failure shows its cause", async () => {
    const { spotcheck, feed, url } = await served();
    await feed([...times(60, (i) => gradedRun(`run-${i}`, i)), gradedRun("broken", "fail")]);
    const page = await open(`${url}/#/runs`);
    await button(page, "Load more").click();
    await shows(page, "footer", "60 results");
    await page.getByLabel("Status").selectOption("failed");
    await page.waitForURL(/status=failed/);
    await page.reload();
    await link(page, "broken").click();
    await shows(page, ".verdict", /judge-threw Failed .*The grader broke/);

    await button(page, "Judge again").click();
    await shows(page, ".run-verdicts", "Waiting for a worker to take 1 job");
    await spotcheck.drain();
    await shows(page, ".run-verdicts", "1 earlier verdict");
  });

  test("a regression can be accepted", async () => {
    const { feed, url } = await served();
    await feed(collapse("run"));
    const page = await open(url);
    page.once("dialog", (dialog) => dialog.accept());
    await button(page, "Accept new level").click();
    await shows(page, ".past", /Regression.*was accepted/);
  });

  test("runs of long ago are charted, and a point leads to its runs", async () => {
    const { feed, url } = await served();
    const at = (i: number) => ({ completedAt: Date.UTC(2020, 0, 1 + Math.floor(i / 4)) });
    await feed(times(24, (i) => gradedRun(`run-${i}`, i, at(i))));
    const page = await open(url);
    await page.locator(".chart .target").first().click();
    await shows(page, "footer", /^4 results/);
  });

  test("no page is wider than a phone", async () => {
    const { spotcheck, feed, url } = await served();
    const long = "x".repeat(300);
    await feed([gradedRun(long, 1, { agentName: long, tenantId: long, messages: long })]);
    await spotcheck.label({ tenantId: long, runId: long, pass: true });
    const page = await open(url, { viewport: { width: 360, height: 700 } });
    for (const [place, selector] of [
      ["", ".series"],
      ["runs", ".results"],
      [`run?tenantId=${long}&runId=${long}`, ".run"],
      ["review", ".review"],
      ["calibration", ".calibration"],
    ] as const) {
      await page.goto(`${url}/#/${place}`);
      await page.locator(selector).waitFor();
      expect(await page.evaluate("document.documentElement.scrollWidth"), place).toBe(360);
    }
  });

  test("it asks for the token, and keeps it out of the URL", async () => {
    const { feed, url } = await served({}, { token: "s3cret" });
    await feed([gradedRun("a", 42)]);
    const page = await open(url);
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await shows(page, ".problem", "That is not this server's token.");
    await page.getByLabel("Token").fill(" s3cret ");
    await page.keyboard.press("Enter");
    await shows(page, ".series", "graded 42");
    await page.reload();
    await shows(page, ".series", "graded 42");
    expect(page.url()).toBe(`${url}/`);
  });

  test.each(["/admin/quality", "/admin/quality/"])(
    "it works mounted at %s, for one tenant",
    async (path) => {
      const { spotcheck, feed } = world();
      await feed([gradedRun("a", 42, { tenantId: "acme" }), gradedRun("b", 0)]);
      const app = createApp({ spotcheck, authorize: () => ({ tenantId: "acme" }) });
      const { fetch } = new Hono().route("/admin/quality", app);
      const server = createServer(getRequestListener(fetch, { overrideGlobalObjects: false }));
      await once(server.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void server.close());
      const page = await open(`http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`);
      await shows(page, ".series", /graded 42 .* 1 scored/);
    },
  );

  test("empty and error states say what to do", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const { review: _review, ...store } = memoryStore();
    const results = vi.fn(store.results);
    const { url } = await served({ store: { ...store, results } });
    const page = await open(url);
    await shows(page, ".empty", "spotcheck run runs.jsonl");
    await link(page, "Review").click();
    await shows(page, ".empty", "Use one that has the review capability");

    results.mockRejectedValue(new Error("down"));
    await link(page, "Runs").click();
    await shows(page, ".empty", "The store cannot be reached");
    results.mockImplementation(store.results);
    await button(page, "Try again").click();
    await shows(page, ".empty", "No runs match these filters");
  });
});
