import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { scratchDir } from "../support/scratch.js";

/** Runs a program in a real process, which must end by itself. */
async function run(program: string) {
  const source = `
    import { createSpotcheck, defineJudge } from "@spotcheck/core";
    import { sqliteStore } from "@spotcheck/sqlite";
    let calls = 0;
    const flaky = defineJudge({ name: "flaky", evaluate() { if (++calls < 3) throw new Error("again"); return { score: 70 }; } });
    const stuck = defineJudge({ name: "stuck", evaluate: () => new Promise(() => {}) });
    const store = sqliteStore({ path: ${JSON.stringify(join(scratchDir(), "scores.db"))} });
    const options = { enabled: true, sampleRate: 1 };
    const run = { id: "a", agentName: "support", messages: "Hi", response: "Hello" };
    ${program}`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-e", source],
    { cwd: import.meta.dirname, timeout: 30_000 },
  );
  return stdout.trim();
}

it("an idle instance lets the process exit, after storing what was observed", async () => {
  expect(
    await run(`
      const spotcheck = createSpotcheck({ options, judges: [stuck], store });
      spotcheck.observe(run);
      process.once("beforeExit", async () => console.log((await spotcheck.status()).pending));`),
  ).toBe("1");
});

it("a program that just ends still writes its counts and raises its alert", async () => {
  expect(
    await run(`
      const bad = defineJudge({ name: "bad", evaluate: () => ({ score: 0 }) });
      const spotcheck = createSpotcheck({ options, judges: [bad], store, onAlert: (alert) => console.log(alert.kind) });
      for (let n = 0; n < 20; n++) await spotcheck.submit({ ...run, id: String(n) });
      process.once("beforeExit", async () => console.log((await store.counts({}))[0].count));`),
  ).toBe("low-score\n20");
});

it("an awaited drain keeps the process alive through backoff", async () => {
  expect(
    await run(`
      const spotcheck = createSpotcheck({ options, judges: [flaky], store });
      spotcheck.observe(run);
      await spotcheck.drain();
      console.log((await spotcheck.summary())[0].mean);`),
  ).toBe("70");
});

it("an awaited evaluate keeps the process alive until a stuck judge times out", async () => {
  expect(
    await run(`
      const spotcheck = createSpotcheck({ options: { judgeTimeout: 50 }, judges: [stuck], maxAttempts: 1 });
      console.log((await spotcheck.evaluate(run))[0].code);`),
  ).toBe("timeout");
});

it("installs no signal or error handler", async () => {
  expect(
    await run(`
      const before = process.eventNames().join();
      const spotcheck = createSpotcheck({ options, judges: [flaky], store });
      await spotcheck.submit(run);
      console.log(process.eventNames().join() === before);`),
  ).toBe("true");
});
