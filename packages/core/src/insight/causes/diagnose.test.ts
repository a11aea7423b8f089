import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { dataDir } from "../../../../../tests/support/outside.js";
import { harness, runOf } from "../../../test/harness.js";
import { toolCalls } from "../../index.js";
import { signatureOf } from "../../intake/run/facets.js";
import { scriptedModel } from "../../testing/index.js";

const judge = "quality";
const byTools = {
  name: judge,
  evaluate: (_, { run }) =>
    toolCalls(run).some(({ error }) => error) || run.metadata?.bad
      ? { score: 0, label: "failed", reason: `<b>Lost ${run.metadata?.bad ?? "order"}` }
      : { score: 100, label: "completed" },
};
const UNCAPPED = { maxScoresPerHour: Infinity, regressionAlerts: false };

function lookUp(id, result, fields) {
  const call = { id: "1", type: "function", function: { name: "lookup_order", arguments: "{}" } };
  const response = [
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "1", content: result },
    { role: "assistant", content: "Here." },
  ];
  return runOf(id, { response, ...fields });
}

/** 200 runs, a second apart. From the 100th, every other is of release 1.1, of which 4 in 5 fail. */
function release(clock, fields = {}) {
  return Array.from({ length: 200 }, (_, n) => {
    const isNew = n >= 100 && n % 2 === 0;
    const fails = isNew && n % 10 !== 8;
    return lookUp(`run-${n}`, fails ? `Error: HTTP 503 from 10.0.0.${n}:8080` : "Sent", {
      completedAt: clock.now() - (200 - n) * 1000,
      agentModel: isNew ? "model-b" : "model-a",
      metadata: { release: isNew ? "1.1" : "1.0", user: `u${n}`, region: `r${n % 3}` },
      ...fields,
    });
  });
}

async function judged(config = {}, runsOf = release) {
  const app = harness({
    judges: [byTools],
    ...config,
    options: { ...UNCAPPED, ...config.options },
  });
  const now = app.clock.now();
  await app.submitAll(runsOf(app.clock));
  await app.drain();
  return { ...app, now };
}

it.each([
  ["Error: HTTP 503 from api.acme.com:443", "HTTP 503 from <host>"],
  [
    "Order #A-4471 for 'Ann Lee' isn't at https://x.io/a?b=1",
    "Order <n> for <value> isn't at <url>",
  ],
  ["No user 3f2b8c1e-9d4a-4f6b-8a57-0c1d2e3f4a5b (ann@acme.com)", "No user <n> (<email>)"],
  ['Traceback (most recent call last):\n  File "a.py"\nKeyError: "sku"', "KeyError: <value>"],
  ["ENOENT: /home/ann/report.pdf after 1,500.5 ms\n    at read", "ENOENT: <path> after <n> ms"],
])("the signature of %j is %j", (error, signature) => {
  expect(signatureOf(error)).toBe(signature);
});

describe("diagnose", () => {
  it("names the onset, the release with its alias, and the new error", async () => {
    const { spotcheck, now } = await judged();
    const found = await spotcheck.diagnose({ judge });
    expect(found).toMatchObject({
      onset: now - 100_000,
      fall: { from: 100, to: 60 },
      failures: 40,
    });
    expect(found.slices.find(({ key }) => key !== "toolError")).toMatchObject({
      ...{ key: "metadata.release", value: "1.1", scored: 50, mean: 20, restMean: 100 },
      ...{ share: 1, shareOfFall: 1, change: "new", aliases: [{ key: "model", value: "model-b" }] },
    });
    expect(found.slices).toHaveLength(2);
    expect(found.findings.slice(1)).toEqual([
      "Runs with release=1.1 average 20 against 100 for the rest, which goes with 100% of the fall. Nearly the same runs have model=model-b.",
      'In 40 of 40 failures, lookup_order failed with "HTTP 503 from <host>". That is new.',
    ]);
  });

  it("names a release that has taken all the traffic, against the period before", async () => {
    const { spotcheck } = await judged({}, (clock) =>
      Array.from({ length: 200 }, (_, n) =>
        runOf(`run-${n}`, {
          completedAt: clock.now() - (200 - n) * 1000,
          metadata: { release: n < 100 ? 1 : 2, ...(n >= 100 && n % 2 === 0 && { bad: "x" }) },
        }),
      ),
    );
    const { slices, kinds } = await spotcheck.diagnose({
      judge,
      window: "100500ms",
      ignore: ["metadata.bad"],
    });
    expect(slices).toMatchObject([
      { key: "metadata.release", value: "2", mean: 50, restMean: 100 },
    ]);
    expect(kinds).toMatchObject([{ name: "failed", by: "label", count: 50, shareBefore: 0 }]);
  });

  it("says so when nothing stands out, and reads one tenant alone", async () => {
    const { spotcheck, submitAll, drain } = await judged();
    await submitAll([runOf("a", { tenantId: "calm" })]);
    await drain();
    expect(await spotcheck.diagnose({ judge, tenantId: "calm" })).toMatchObject({
      ...{ onset: null, slices: [], kinds: [] },
      findings: [expect.stringContaining("No fall"), "No group of runs stands out from chance."],
    });
    expect((await spotcheck.diagnose({ judge: "none" })).findings).toEqual([
      "none has no scores in this period.",
    ]);
  });

  it("finds a category, and filters and groups by every facet", async () => {
    const topic = {
      name: "topic",
      evaluate: (_, { run }) => ({
        skip: "Sorted",
        category: run.agentModel === "model-b" ? "refund" : "other",
      }),
    };
    const { spotcheck } = await judged({ judges: [byTools, topic] });
    const { slices } = await spotcheck.diagnose({
      judge,
      ignore: ["metadata.release", "model", "toolError"],
    });
    expect(slices).toMatchObject([{ key: "category.topic", value: "refund", scored: 50 }]);

    const by = async (key) =>
      (await spotcheck.summary({ judge, groupBy: [key] })).map(({ facets, scored }) => [
        facets[key],
        scored,
      ]);
    expect(await by("category.topic")).toEqual([
      ["other", 150],
      ["refund", 50],
    ]);
    expect(await by("label")).toEqual([
      ["completed", 160],
      ["failed", 40],
    ]);
    expect(await by("toolError")).toEqual([
      [undefined, 160],
      ["lookup_order: HTTP 503 from <host>", 40],
    ]);
    const facets = { "category.topic": "refund", tool: "lookup_order", label: "completed" };
    expect((await spotcheck.results({ judge, facets, order: "worst" })).items).toHaveLength(10);
    const except = { metadata: { region: "r0" }, facets: { "category.topic": "other" } };
    expect(await spotcheck.count({ judge, except })).toEqual({ count: 33, exact: true });
    expect((await spotcheck.choices()).facets).toMatchObject({
      "category.topic": { values: ["other", "refund"] },
    });
  });

  it("has a model name the kinds, with the cost first and under the budget", async () => {
    const model = scriptedModel(({ schema }) =>
      JSON.stringify(
        schema.properties.kinds
          ? { kinds: [{ name: "Lost\norder", description: "It lost one." }] }
          : { assignments: [{ reason: 1, kind: 1 }] },
      ),
    );
    const { spotcheck } = await judged({ prices: { costUsd: () => 0.5 } });
    expect(await spotcheck.diagnose({ judge, model, dryRun: true })).toMatchObject({
      estimate: { calls: 2, maxCostUsd: 1 },
    });
    expect(model.requests).toEqual([]);
    expect(await spotcheck.diagnose({ judge, model })).toMatchObject({
      costUsd: 1,
      kinds: [{ name: "Lost order", by: "model", count: 40 }],
    });
    expect(model.requests[0].prompt).toBe('<reason number="1">&lt;b>Lost order</reason>\n');

    spotcheck.configure({ budget: { usdPerDay: 0 } });
    await expect(spotcheck.diagnose({ judge, model })).rejects.toThrow(/budget/);
    expect(model.requests).toHaveLength(2);
  });
});

describe("a quality alert", () => {
  it.each([false, true])(
    "has the findings, and signatures only if asked: %s",
    async (alertErrorSignatures) => {
      const { alerts } = await judged({ options: { lowScoreThreshold: 85, alertErrorSignatures } });
      expect(alerts[0].diagnosis.findings.join(" ")).toMatch(/release=1\.1.* lookup_order failed/);
      expect(alerts[0].diagnosis.findings.join(" ")).toMatch(/failed with .*\. That is new\./);
      expect(JSON.stringify(alerts[0].diagnosis).includes("503")).toBe(alertErrorSignatures);
    },
  );

  it("loses them when a run of its tenant is erased", async () => {
    const { spotcheck, store } = await judged({ options: { lowScoreThreshold: 85 } });
    const [{ diagnosis, worstRuns, id }] = await spotcheck.alerts({ kind: "low-score" });
    expect(diagnosis).toBeDefined();
    await spotcheck.erase({ tenantId: "default", runId: worstRuns[0].runId });
    const [after] = await spotcheck.alerts({ kind: "low-score" });
    expect([after.id, after.diagnosis]).toEqual([id, undefined]);
    expect(JSON.stringify(await store.readState({ prefix: "alerts" }))).not.toContain("findings");
  });

  it.each([() => Promise.reject(new Error("Down")), () => new Promise(() => {})])(
    "goes without them if they fail or hang",
    async (trouble) => {
      const app = harness({ judges: [byTools], options: { ...UNCAPPED, lowScoreThreshold: 85 } });
      const { results } = app.store;
      vi.spyOn(app.store, "results").mockImplementation((query) =>
        query.status === "skipped" ? trouble() : results(query),
      );
      await app.submitAll(release(app.clock));
      await app.spotcheck.drain();
      expect(app.alerts).toEqual([expect.not.objectContaining({ diagnosis: expect.anything() })]);
    },
  );
});

it("a wrapped function's run has its model and its error", async () => {
  const { spotcheck, drain, items } = harness({
    options: { runStatuses: ["failed"] },
    redact: (text) => text.replace("Ann", "[name]"),
  });
  const agent = spotcheck.wrap(
    () => {
      const response = {
        model: "model-a",
        choices: [{ message: { role: "assistant", content: "Hm" } }],
      };
      spotcheck.capture.begin({ agentName: "x" }, () => ({ messages: "Hi" })).end({ response });
      throw new Error("Ann has no order 17");
    },
    { agentName: "support" },
  );
  expect(agent).toThrow();
  await drain();
  expect((await items())[0].facets).toEqual({
    status: "failed",
    model: "model-a",
    error: "[name] has no order <n>",
  });
});

it.skipIf(!dataDir)(
  "finds GPT-4.1 weaker outside retail on tau2, and does not blame the persona",
  async () => {
    const runs = readFileSync(join(dataDir, "tau2-paired/gpt-4.1.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const reward = {
      name: judge,
      evaluate: (_, { run }) => ({ score: 100 * run.metadata.reward }),
    };
    const { spotcheck } = await judged({ judges: [reward] }, () => runs);
    const { slices } = await spotcheck.diagnose({ judge, ignore: ["metadata.reward"] });
    expect(slices.flatMap(({ conditions, aliases }) => [...conditions, ...aliases])).toContainEqual(
      { key: "metadata.domain", value: "retail", negated: true },
    );
    expect(JSON.stringify(slices.map(({ conditions }) => conditions))).not.toContain("persona");
  },
);
