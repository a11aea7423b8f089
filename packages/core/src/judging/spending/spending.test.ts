import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchDir } from "../../../../../tests/support/scratch.js";
import {
  asking,
  countOf,
  harness,
  passing,
  REQUEST,
  runOf,
  runsOf,
} from "../../../test/harness.js";
import {
  defineJudge,
  fileCache,
  ModelError,
  memoryStore,
  type Prices,
  type Store,
} from "../../index.js";
import { manualClock, scriptedModel } from "../../testing/index.js";

const MINUTE = 60_000;
/** A cent for each output token: a scripted reply costs $0.10, and a call reserves $0.20. */
const prices: Prices = {
  costUsd: ({ modelId }, usage) => (modelId === "test" ? usage.outputTokens / 100 : undefined),
};
const small = { maxOutputTokens: 20 };

describe("cost", () => {
  it.each([
    ["a price and usage", scriptedModel("50"), 0.1],
    ["no price", scriptedModel("50", { modelId: "new" }), null],
    ["no usage", scriptedModel({ text: "50", finish: "complete" }), null],
  ])("with %s, the verdict stands and the cost is as known", async (_, model, costUsd) => {
    const { spotcheck } = harness({ judges: [asking(model)], prices });
    expect(await spotcheck.evaluate(runOf("a"))).toMatchObject([{ score: 50, costUsd }]);
  });

  it("is estimated without a call", async () => {
    const model = scriptedModel("50", small);
    const shy = defineJudge({ name: "shy", evaluate: () => ({ skip: "No tools." }) });
    const { spotcheck } = harness({ judges: [asking(model), passing, shy], prices });
    expect(await spotcheck.estimate(runOf("a"))).toMatchObject([
      {
        judge: "asking",
        calls: [{ model: "scripted:test", request: { prompt: "a" }, maxCostUsd: 0.2 }],
      },
      { judge: "passing", calls: [] },
      { judge: "shy", calls: [], skip: "No tools." },
    ]);
    expect(model.requests).toEqual([]);
  });
});

it("estimates no call outside a judge's own rate", async () => {
  const { spotcheck } = harness({ judges: [{ ...asking(scriptedModel("50")), sampleRate: 0.1 }] });
  expect(await spotcheck.estimate(runOf("run-1"))).toMatchObject([{ calls: [] }]);
  expect(await spotcheck.estimate(runOf("çalışma-7"))).toMatchObject([{ calls: [{}] }]);
});

describe("a budget", () => {
  it("holds across instances, keeps the rest waiting, and frees up after the hour", async () => {
    const model = scriptedModel("50", small);
    const config = { judges: [asking(model)], prices, options: { budget: { usdPerHour: 1 } } };
    const a = harness(config);
    const b = harness({ ...config, store: a.store, clock: a.clock });
    await a.submitAll(runsOf(15));
    const drained = await a.finish(Promise.all([a.spotcheck.drain(), b.spotcheck.drain()]));

    // After nine calls $0.90 is spent, and the $0.20 that a tenth may cost does not fit.
    expect([model.requests.length, drained]).toEqual([9, [{ pending: 6 }, { pending: 6 }]]);
    expect((await a.spotcheck.status()).budgets).toEqual([
      { tenantId: null, unit: "usd", period: "hour", limit: 1, used: 0.9, exhausted: true },
    ]);
    const stories = await Promise.all(runsOf(15).map((run) => a.spotcheck.explain(run)));
    expect(stories.filter((story) => story.includes("1 usd per hour is used up"))).toHaveLength(6);

    await a.clock.advance(55 * MINUTE);
    expect(await a.drain()).toEqual({ pending: 6 });
    await a.clock.advance(7 * MINUTE);
    expect(await a.drain()).toEqual({ pending: 0 });
    expect((await a.items()).map(({ attempts }) => attempts)).toEqual(Array(15).fill(1));
  });

  it.each([{ score: 0 }, { skip: "No reply." }])(
    "keeps a job waiting though its judge catches the wait and returns %j",
    async (verdict) => {
      const model = scriptedModel("50", small);
      const catching = defineJudge({
        name: "catching",
        evaluate: (_, { generate }) =>
          generate(model, REQUEST).then(
            ({ text }) => ({ score: Number(text) }),
            () => verdict,
          ),
      });
      const { submitAll, drain, items, clock } = harness({
        judges: [catching],
        prices,
        options: { budget: { usdPerHour: 0.25 } },
      });
      await submitAll(runsOf(2));
      expect(await drain()).toEqual({ pending: 1 });
      await clock.advance(62 * MINUTE);
      await drain();
      expect(await items()).toMatchObject(Array(2).fill({ score: 50, attempts: 1 }));
    },
  );

  it("for each tenant leaves other tenants alone, and can be overridden", async () => {
    const { submitAll, drain, items, clock } = harness({
      judges: [asking(scriptedModel("50", small))],
      prices,
      options: {
        tenantBudget: { usdPerDay: 0.3 },
        tenants: { big: { budget: { usdPerDay: 0.5 } } },
      },
    });
    await submitAll([...runsOf(6, { tenantId: "small" }), ...runsOf(6, { tenantId: "big" })]);
    await drain();
    await clock.advance(120 * MINUTE);
    await drain();
    const tenants = (await items()).map(({ tenantId }) => tenantId);
    expect([countOf(tenants, "small"), countOf(tenants, "big")]).toEqual([2, 4]);
  });

  it.each([
    ["unknown usage keeps", { text: "50", finish: "complete" } as const, 0.2],
    ["a lost connection keeps", new ModelError("unavailable", "Reset."), 0.2],
    ["a refused request frees", new ModelError("bad-request", "No."), 0],
  ])("%s the reservation", async (_, reply, used) => {
    const { spotcheck, drain } = harness({
      judges: [asking(scriptedModel(reply, small))],
      prices,
      maxAttempts: 1,
      options: { budget: { usdPerDay: 1 } },
    });
    await spotcheck.submit(runOf("a"));
    await drain();
    expect((await spotcheck.status()).budgets).toMatchObject([{ used }]);
  });

  it("keeps a paid reply when the store is too slow to settle it in time", async () => {
    const clock = manualClock();
    const real = memoryStore({ clock });
    const model = scriptedModel("50");
    const store: Store = {
      ...real,
      async writeState(...change) {
        if (model.requests.length > 0) await new Promise<void>((go) => clock.setTimer(go, 1500));
        return real.writeState(...change);
      },
    };
    const { spotcheck, drain, items } = harness({
      clock,
      store,
      judges: [asking(model)],
      options: { judgeTimeout: "1s", budget: { tokensPerDay: 1e6 } },
    });
    await spotcheck.submit(runOf("a"));
    await drain();
    expect(await items()).toMatchObject([{ score: 50, attempts: 1 }]);
  });

  it("in tokens needs no price, and fails a call that could never fit", async () => {
    const { spotcheck, drain, items } = harness({
      judges: [asking(scriptedModel("50"))],
      options: { budget: { tokensPerHour: 100 } },
    });
    await spotcheck.submit(runOf("a"));
    await drain();
    expect(await items()).toMatchObject([
      { code: "over-budget", reason: expect.stringContaining("tokensPerHour") },
    ]);

    spotcheck.configure({ budget: { tokensPerHour: 1000 } });
    await spotcheck.retry();
    await drain();
    expect((await spotcheck.status()).budgets).toMatchObject([{ unit: "tokens", used: 110 }]);
  });

  it("in dollars never treats an unknown price as free", async () => {
    const model = scriptedModel("50", { modelId: "new" });
    const options = { budget: { usdPerDay: 1 } };
    expect(() => harness({ judges: [asking(model)], prices, options })).toThrow(
      "scripted:new has no known price",
    );
    expect(() => harness({ judges: [asking(model)], options })).toThrow("needs prices");

    const { spotcheck, drain, items } = harness({
      judges: [{ ...asking(model), models: undefined }],
      prices,
      options,
    });
    await spotcheck.submit(runOf("a"));
    await drain();
    expect([await items(), model.requests]).toMatchObject([[{ code: "over-budget" }], []]);
  });
});

describe("a rate limit", () => {
  it("spaces the calls of all instances, and uses no attempt", async () => {
    const clock = manualClock();
    const times: number[] = [];
    const model = scriptedModel(() => String(times.push(clock.now())));
    const config = {
      clock,
      judges: [asking(model)],
      maxAttempts: 1,
      options: { requestsPerMinute: { "scripted:test": 20 } },
    };
    const a = harness(config);
    const b = harness({ ...config, store: a.store });
    await a.submitAll(runsOf(6));
    await a.finish(Promise.all([a.spotcheck.drain(), b.spotcheck.drain()]));
    expect(times).toHaveLength(6);
    expect(
      Math.min(...times.slice(1).map((time, i) => time - Number(times[i]))),
    ).toBeGreaterThanOrEqual(3000);
  });

  it("for a misspelt model is refused", () => {
    const options = { requestsPerMinute: { "scripted:tset": 6 } };
    expect(() => harness({ judges: [asking(scriptedModel("1"))], options })).toThrow(
      'Did you mean "scripted:test"?',
    );
  });

  it("repeats no call of a judge that has to wait between two", async () => {
    const model = scriptedModel("50");
    const twice = defineJudge({
      name: "twice",
      async evaluate(_, { generate }) {
        for (const prompt of ["first", "second"]) await generate(model, { ...REQUEST, prompt });
        return { score: 1 };
      },
    });
    const { spotcheck, drain, items } = harness({
      judges: [twice],
      options: { requestsPerMinute: { "scripted:test": 6 } },
    });
    await spotcheck.submit(runOf("a"));
    await drain();
    expect(model.requests.map(({ prompt }) => prompt)).toEqual(["first", "second"]);
    expect(await items()).toMatchObject([{ attempts: 1, usage: { outputTokens: 20 } }]);
  });
});

describe("a pause", () => {
  it.each(["auth", "quota", "model-not-found"] as const)(
    "follows one %s error, with one report and no storm",
    async (kind) => {
      let refused = true;
      const model = scriptedModel(() => (refused ? new ModelError(kind, "Set THE_KEY.") : "50"));
      const { spotcheck, submitAll, drain, items, errors, clock } = harness({
        judges: [asking(model), passing],
        concurrency: 1,
      });
      await submitAll(runsOf(20));
      expect(await drain()).toEqual({ pending: 19 });
      expect(model.requests).toHaveLength(1);
      expect((await spotcheck.status()).pauses).toMatchObject([
        { model: "scripted:test", reason: "Set THE_KEY." },
      ]);

      await clock.advance(MINUTE);
      expect([await drain(), model.requests.length]).toEqual([{ pending: 19 }, 2]);
      expect(errors).toMatchObject([
        { code: "model-paused", message: expect.stringContaining("THE_KEY") },
      ]);

      refused = false;
      await clock.advance(2 * MINUTE);
      await drain();
      const outcomes = (await items())
        .filter(({ judge }) => judge === "asking")
        .map((r) => `${r.status} ${r.attempts}`);
      expect([countOf(outcomes, "scored 1"), countOf(outcomes, "failed 1")]).toEqual([19, 1]);
      expect((await spotcheck.status()).pauses).toEqual([]);
    },
  );

  it("follows a long Retry-After, which drain does not sit out", async () => {
    const model = scriptedModel(
      new ModelError("rate-limited", "HTTP 429.", { retryAfterMs: 50 * MINUTE }),
    );
    const { spotcheck, drain, errors, clock } = harness({ judges: [asking(model)] });
    await spotcheck.submit(runOf("a"));
    const until = clock.now() + 50 * MINUTE;
    expect([await drain(), errors]).toMatchObject([{ pending: 1 }, [{ code: "model-paused" }]]);
    expect((await spotcheck.status()).pauses).toMatchObject([{ until }]);
  });

  it("does not hide the failure of a fallback", async () => {
    const [first, second] = (["auth", "bad-request"] as const).map((kind) =>
      scriptedModel(new ModelError(kind, "No."), { modelId: kind }),
    );
    const judge = defineJudge({
      name: "falling-back",
      async evaluate(_, { generate }) {
        await generate(first as never, REQUEST).catch(() => generate(second as never, REQUEST));
        return { score: 1 };
      },
    });
    const { submitAll, drain, items } = harness({ judges: [judge], concurrency: 1 });
    await submitAll(runsOf(2));
    await drain();
    expect(await items()).toMatchObject([{ code: "bad-request" }, { code: "bad-request" }]);
  });

  it("leaves a fallback's score standing", async () => {
    const refusing = scriptedModel(new ModelError("auth", "No."), { modelId: "refusing" });
    const judge = defineJudge({
      name: "falling-back",
      async evaluate(_, { generate }) {
        const { text } = await generate(refusing, REQUEST).catch(() =>
          generate(scriptedModel("70"), REQUEST),
        );
        return { score: Number(text) };
      },
    });
    const { submitAll, drain, items } = harness({ judges: [judge], concurrency: 1 });
    await submitAll(runsOf(2));
    expect(await drain()).toEqual({ pending: 0 });
    expect(await items()).toMatchObject([{ score: 70 }, { score: 70 }]);
  });

  it("carries every job through a ten-minute outage", async () => {
    const clock = manualClock();
    const upAt = clock.now() + 10 * MINUTE;
    const model = scriptedModel(() =>
      clock.now() < upAt ? new ModelError("unavailable", "HTTP 503.") : "50",
    );
    const { submitAll, drain, items, finish } = harness({
      clock,
      judges: [asking(model)],
      worker: "background",
    });
    await submitAll(runsOf(50));
    await finish(new Promise<void>((resolve) => clock.setTimer(resolve, 12 * MINUTE)), 1000);
    await drain();
    expect((await items()).map(({ status }) => status)).toEqual(Array(50).fill("scored"));
    expect(model.requests.length).toBeLessThan(50 + 35);
  });
});

describe("the response cache", () => {
  it("makes a second evaluation free, and misses when anything that shapes the reply changes", async () => {
    const cache = fileCache({ directory: scratchDir() });
    const evaluate = async (fields: object, id = "a") => {
      const model = scriptedModel("50", fields);
      const [result] = await harness({ judges: [asking(model)], cache, prices }).spotcheck.evaluate(
        runOf(id),
      );
      return { calls: model.requests.length, score: result?.score, costUsd: result?.costUsd };
    };
    expect(await evaluate({})).toEqual({ calls: 1, score: 50, costUsd: 0.1 });
    expect(await evaluate({})).toEqual({ calls: 0, score: 50, costUsd: 0 });
    expect(await evaluate({}, "b")).toMatchObject({ calls: 1 });
    for (const fields of [
      { modelId: "b" },
      { provider: "b" },
      small,
      { settings: { temperature: 0 } },
    ]) {
      expect(await evaluate(fields)).toMatchObject({ calls: 1 });
    }
  });

  it("keeps no reply that led to a failure", async () => {
    const directory = scratchDir();
    await harness({
      judges: [asking(scriptedModel("garbage"))],
      cache: fileCache({ directory }),
    }).spotcheck.evaluate(runOf("a"));
    expect(readdirSync(directory)).toEqual([]);
  });

  it("calls nothing in replay-only mode, and names a damaged file", async () => {
    const directory = scratchDir();
    const model = scriptedModel("50");
    await harness({ judges: [asking(model)], cache: fileCache({ directory }) }).spotcheck.evaluate(
      runOf("a"),
    );
    const { spotcheck } = harness({
      judges: [asking(model)],
      cache: fileCache({ directory, replayOnly: true }),
    });
    expect(await spotcheck.evaluate(runOf("a"))).toMatchObject([{ score: 50 }]);
    expect(await spotcheck.evaluate(runOf("b"))).toMatchObject([{ code: "cache-miss" }]);

    const file = join(directory, String(readdirSync(directory)[0]));
    writeFileSync(file, "<<<<<<< HEAD");
    expect(await spotcheck.evaluate(runOf("a"))).toMatchObject([
      { reason: expect.stringContaining(file) },
    ]);
    expect(model.requests).toHaveLength(1);
  });
});
