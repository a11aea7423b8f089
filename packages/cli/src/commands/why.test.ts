import { expect, test } from "vitest";
import { sendOpenAI } from "../../../../tests/support/openai-replies.ts";
import { MODEL, provider, records, workspace } from "../../test/workspace.ts";

const call = { id: "c", function: { name: "lookup", arguments: "{}" } };
const steps = (result: string) => [
  { role: "assistant", tool_calls: [call] },
  { role: "tool", tool_call_id: "c", content: result },
  { role: "assistant", content: "Done." },
];

/** In release 2, which is a quarter of the runs, the tool fails. */
async function judged(env = {}) {
  const space = workspace(
    records(80, (index) => ({
      completedAt: Date.now() - 60_000,
      model: index % 3 === 0 ? "small" : "large",
      metadata: { release: index % 4 === 0 ? "2" : "1", tool: "pen" },
      response: steps(index % 4 === 0 ? `Error: order ${index} is locked` : "Found"),
    })),
    env,
  );
  await space.cli("run runs.jsonl");
  return space;
}

test("why names the judge in trouble, its slice and its kind of failure", async () => {
  const { cli } = await judged();
  const { stdout, stderr } = await cli("why --ignore toolError");
  expect(stderr).toContain("tool-errors has the lowest mean");
  expect(stdout).toMatch(/^metadata\.release=2 +20 +0\.00 .* 100\.00 +100%/m);
  expect(stdout).toMatch(/^ +20 +100% .* lookup: .*order <n> is locked$/m);
  expect((await cli("why --judge tool-loops --json")).json).toMatchObject({
    scored: 80,
    slices: [],
  });
});

test("why gives a model's cost first, and spends an unknown sum only when told to", async () => {
  const { env, requests } = await provider((request, response) =>
    sendOpenAI(request, response, "{}"),
  );
  const { cli } = await judged(env);
  expect((await cli(`why ${MODEL} --dry-run`)).stderr).toMatch(
    /2 model calls\. Likely cost: \$0\.0/,
  );
  expect(await cli("why --model openai:unheard-of")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect(requests).toHaveLength(0);
  await cli("why --model openai:unheard-of --yes");
  expect(requests[0]?.json.messages.at(-1).content).toContain("is locked");
});

test("facets filter, group and compare, and a metadata key of the same name wins", async () => {
  const { cli } = await judged();
  const rows = async (args: string) => (await cli(`${args} --judge tool-errors --json`)).json;
  expect(await rows("summary --group-by model,tool,facet.tool")).toMatchObject([
    { facets: { model: "large", tool: "lookup" }, metadata: { tool: "pen" }, scored: 53 },
    { facets: { model: "small" }, scored: 27 },
  ]);
  expect(await rows("summary --facet model=small --origin sample")).toMatchObject([{ scored: 27 }]);
  expect(await rows("compare --baseline model=small --candidate model=large")).toMatchObject([
    { baseline: { scored: 27 }, candidate: { scored: 53 } },
  ]);
  expect((await cli("results --facet release=2")).stderr).toContain("use --meta");
});
