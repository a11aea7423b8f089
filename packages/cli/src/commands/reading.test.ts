import { expect, test } from "vitest";
import { record, records, workspace } from "../../test/workspace.ts";

async function judged(runs: unknown[]) {
  const space = workspace(runs);
  await space.cli("run runs.jsonl --judge empty-response");
  return space;
}

test.each([
  "summary",
  "results",
  "explain a",
  "status",
  "alerts",
  "calibrate",
  "export",
  "prune",
  "retry",
  "report",
])("%s creates no database", async (args) => {
  const { cli, files } = workspace();
  expect(await cli(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no database at spotcheck.db"),
  });
  expect(files()).toEqual([]);
});

test.each([
  ["summary --from 03/01/2026", "2026-03-01"],
  ["results --to 2026-03-01T09:00:00", "with its zone"],
  ["compare --baseline window=7 --candidate window=1d", "Add a unit"],
])("%s is ambiguous, and refused", async (args, message) => {
  expect(await workspace().cli(args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("summary says how to see runs that are older than its window", async () => {
  const { cli } = await judged(records(2, () => ({ completedAt: "2020-03-01T10:00:00Z" })));
  expect(await cli("summary")).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringMatching(/newest run is from 2020-03-01T10:00:00Z.*--all/),
  });
  expect((await cli("summary --all")).stdout).toMatch(
    /^support +empty-response +2 +0 +0 +100\.00 +15\.8 to 100\.0$/m,
  );
  expect((await cli("summary --all --agent other")).stderr).toContain("No results match");
});

test("summary groups by metadata, and compare tells releases apart", async () => {
  const { cli } = await judged(
    records(80, (index) => ({
      metadata: { release: index < 40 ? "1.3" : "1.4" },
      ...(index >= 50 && { response: "" }),
    })),
  );
  expect((await cli("summary --group-by release --json")).json).toMatchObject([
    { metadata: { release: "1.3" }, mean: 100 },
    { metadata: { release: "1.4" }, mean: 25 },
  ]);
  expect((await cli("summary --group-by relase")).stderr).toMatch(
    /No result here has the key "relase".* have release, /,
  );
  const { stdout } = await cli("compare --baseline release=1.3 --candidate release=1.4");
  expect(stdout).toMatch(/100\.00 \(40\) +25\.00 \(40\) +-75\.00 .* worse$/m);
  expect((await cli("compare --baseline release=1.3 --candidate release=9")).stderr).toContain(
    "No scores match --candidate",
  );
});

test("results come worst first, a page at a time", async () => {
  const { cli } = await judged([record("a"), record("b", { response: "" })]);
  const first = (await cli("results --worst --limit 1 --json")).json;
  const second = (await cli(["results", "--worst", "--json", "--cursor", first.cursor])).json;
  expect([first.items, second.items]).toMatchObject([
    [{ runId: "b", score: 0 }],
    [{ runId: "a", score: 100 }],
  ]);
});

test("explain covers a run that was judged, and one that was not sampled", async () => {
  const { cli } = await judged([record("a", { response: "" })]);
  expect((await cli("explain a")).stdout).toContain("empty-response scored it 0");
  expect((await cli("explain run-1")).stdout).toContain("hashes to 0.3895");
  expect((await cli("explain run-1 --sample-rate 0.3")).stdout).toContain("not-sampled");
});

test("no command passes control characters on to the terminal", async () => {
  const odd = "x\x1b]0;title\x07\u009b\u202e";
  const { cli } = await judged(
    records(20, (index) => ({ id: `${odd}${index}`, agentName: odd, response: "" })),
  );
  for (const args of [
    "summary",
    "results",
    "results --json",
    "alerts",
    "export",
    "export --format csv",
  ]) {
    const { stdout } = await cli(args);
    expect(stdout, args).toContain("x\\u001b]0;title\\u0007\\u009b\\u202e");
    expect(stdout.replaceAll("\n", ""), args).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("alerts lists a regression, and accepts its new level", async () => {
  const start = Date.now() - 1_000_000;
  const { cli } = await judged(
    records(700, (index) => ({
      completedAt: start + index * 1000,
      ...(index >= 600 && { response: "" }),
    })),
  );
  const [alert] = (await cli("alerts --active --kind regression --json")).json;
  expect(alert).toMatchObject({ state: "firing", agentName: "support" });
  expect((await cli(["alerts", "--accept", alert.incidentId])).stdout).toContain(
    "resolved  regression",
  );
  expect((await cli("alerts --active --kind regression --json")).json).toEqual([]);
});
