// Fault trials with real processes and databases. TEST_FAULTS=long runs them at full size.
import { execFile } from "node:child_process";
import { hash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { sendJson } from "../support/loopback.ts";
import { dataDir, postgresBin, postgresUrl } from "../support/outside.ts";
import { scratchDir } from "../support/scratch.ts";
import type { Database } from "./database.ts";
import { fleet, REPLY_USD, until, verdict } from "./fleet.ts";

const long = process.env.TEST_FAULTS === "long";
const { runs, cap, kills } = long
  ? { runs: 10_000, cap: 500, kills: 50 }
  : { runs: 400, cap: 50, kills: 3 };
const timeout = long ? 1_800_000 : 240_000;

const run = promisify(execFile);
const sqlite = () => ({ path: join(scratchDir(), "fleet.db") });
const postgres = (connectionString = String(postgresUrl)) => ({
  connectionString,
  schema: `faults_${randomUUID().slice(0, 8)}`,
});
const distinct = (values: unknown[]) => new Set(values).size;
const sum = (values: (number | undefined)[]) =>
  values.reduce<number>((total, value = 0) => total + value, 0);

function report(figures: object) {
  if (long) console.log(expect.getState().currentTestName, JSON.stringify(figures));
}

/** Each turn under two tenants, shuffled: with the turns before it, and without. */
function realTurns() {
  const lines = readFileSync(join(String(dataDir), "llm-rubric/runs.jsonl"), "utf8").trim();
  const turns = lines.split("\n").flatMap((line) => {
    const run = JSON.parse(line);
    return [
      { ...run, tenantId: "with-history" },
      { ...run, tenantId: "without", messages: run.messages.slice(-1) },
    ];
  });
  const place = ({ tenantId, id }: { tenantId: string; id: string }) => hash("sha1", tenantId + id);
  return turns.sort((a, b) => place(a).localeCompare(place(b)));
}

function trials(database: () => Database) {
  it("8 processes that submit the same runs admit exactly the cap", async () => {
    const { startMany, reader } = await fleet(database());
    const members = await startMany(8, { worker: false, options: { maxScoresPerHour: cap } });
    const statuses = await Promise.all(members.map(({ ask }) => ask("submit", 0, runs)));
    const [admitted, duplicate, capped] = ["admitted", "duplicate", "capped"].map((status) =>
      sum(statuses.map((own) => own[status])),
    );
    report({ admitted, duplicate, capped });
    expect([admitted, sum([duplicate, capped]), (await reader.status()).pending]).toEqual([
      cap,
      8 * runs - cap,
      cap,
    ]);
  });

  it("a worker that is killed with 200 runs pending leaves exactly 200 results", async () => {
    let hung = true;
    const { start, calls, results } = await fleet(
      database(),
      ({ say }) => hung || say(verdict("good")),
    );
    const first = await start({ options: { judgeTimeout: "5s" } });
    expect(await first.ask("submit", 0, 200)).toEqual({ admitted: 200 });
    await until(() => calls.length >= 8);
    await first.kill();
    expect(await results()).toEqual([]);

    hung = false;
    expect(await (await start()).ask("drain")).toEqual({ pending: 0 });
    const all = await results();
    expect([
      all.length,
      distinct(all.map(({ runId }) => runId)),
      sum(all.map(({ score }) => score ?? 0)),
    ]).toEqual([200, 200, 20_000]);
  });

  it("workers that are killed again and again lose no run and judge none twice", async () => {
    const concurrency = 4;
    let open = true;
    const { start, calls, results, settled } = await fleet(database(), async ({ say }) => {
      await sleep(20);
      // Held while a replacement starts, so that the work lasts through all the kills.
      while (!open) await sleep(10);
      say(verdict("good"));
    });
    await (await start({ worker: false })).ask("submit", 0, runs);
    const settings = { concurrency, options: { judgeTimeout: "20s" } };
    const workers = [await start(settings), await start(settings)];
    const killed: string[] = [];
    while (killed.length < kills) {
      const victim = workers.shift() ?? expect.unreachable();
      await until(() => calls.length >= ((killed.length + 1) * runs) / (kills + 2));
      await victim.kill();
      killed.push(victim.name);
      open = false;
      workers.push(await start(settings));
      open = true;
    }
    await settled();

    const all = await results();
    const lastCall = new Map(calls.map((call) => [call.run, call]));
    const repeated = calls.filter((call) => lastCall.get(call.run) !== call);
    report({
      results: all.length,
      kills,
      repeated: repeated.length,
      mostInFlight: kills * concurrency,
    });
    expect([all.length, distinct(all.map(({ runId }) => runId))]).toEqual([runs, runs]);
    expect(all.filter(({ status }) => status !== "scored")).toEqual([]);
    // Only a killed worker's calls are repeated, and no more of them than it could have had open.
    expect(repeated.filter(({ member }) => !killed.includes(member))).toEqual([]);
    for (const name of killed) {
      expect(repeated.filter(({ member }) => member === name).length).toBeLessThanOrEqual(
        concurrency,
      );
    }
  });

  it("every run ends scored or failed when the provider gives 429, 500, garbage or nothing", async () => {
    const count = runs / 10;
    const { start, calls, results, reader, settled } = await fleet(
      database(),
      ({ run, say, response }) => {
        // Every tenth run never gets a verdict. The rest do, once the trouble has passed.
        if (run % 10 === 0) return say("no verdict here");
        if (calls.length > count) return say(verdict("good"));
        const phase = Math.floor((4 * (calls.length - 1)) / count);
        if (phase === 0)
          sendJson(response, { error: { message: "Slow down." } }, 429, { "retry-after": "1" });
        if (phase === 1) sendJson(response, { error: { message: "Oops." } }, 500);
        if (phase === 2) response.end("<html>");
      },
    );
    await (await start({ worker: false })).ask("submit", 0, count);
    // The trouble lasts for a number of calls, so they are made together, ahead of any pause.
    const worker = { concurrency: count, options: { judgeTimeout: "5s" } };
    await start(worker);
    await settled();

    const all = await results();
    const failed = all.filter(({ status }) => status === "failed").length;
    report({ runs: count, calls: calls.length, scored: all.length - failed, failed });
    expect([all.length, distinct(all.map(({ runId }) => runId))]).toEqual([count, count]);
    expect(failed).toBeGreaterThanOrEqual(count / 10);
    expect(await reader.summary()).toMatchObject([
      { scored: count - failed, skipped: 0, failed, mean: 100 },
    ]);
  });

  it("8 workers with retries spend no more than a budget of $1", async () => {
    const { start, startMany, calls } = await fleet(database(), async ({ say }) => {
      const garbled = calls.length % 3 === 0;
      await sleep(30);
      say(garbled ? "no verdict here" : verdict("good"));
    });
    await (await start({ worker: false })).ask("submit", 0, 200);
    const workers = await startMany(8, { worker: "manual", options: { budget: { usdPerDay: 1 } } });
    const drained = await Promise.all(workers.map(({ ask }) => ask("drain")));

    const billedUsd = calls.length * REPLY_USD;
    report({ billedUsd, calls: calls.length, pending: drained[0]?.pending });
    expect(billedUsd).toBeLessThanOrEqual(1);
    expect(billedUsd).toBeGreaterThan(0.9);
    expect(drained[0]?.pending).toBeGreaterThan(100);
  });

  it("rollups that are made while the past is judged, judged again and erased stay true", async () => {
    let label = "bad";
    const { start, startMany, reader, results } = await fleet(database(), ({ run, say }) =>
      say(verdict(run % 3 === 0 ? "good" : label)),
    );
    const app = await start({ worker: false });
    await startMany(2);
    const totals = async () =>
      (await reader.summary({ window: "30d" })).map(({ scored, mean }) => [scored, mean]);
    let reads = 0;
    for (const round of ["submit", "rejudge"] as const) {
      await (round === "submit" ? app.ask("submit", 0, runs / 2, 3) : app.ask("rejudge"));
      await reader.erase({ tenantId: "default", runId: `run-${round.length}` });
      for (; (await reader.status()).pending > 0; reads++) await Promise.all([totals(), totals()]);
      const scores = (await results()).flatMap((each) =>
        each.superseded ? [] : [each.score ?? 0],
      );
      const exact = [[scores.length, expect.closeTo(sum(scores) / scores.length, 6)]];
      expect([await totals(), await totals()]).toEqual([exact, exact]);
      label = "good";
    }
    report({ runs: runs / 2, reads });
    expect(await totals()).toEqual([[runs / 2 - 2, 100]]);
  });

  it.skipIf(!dataDir)(
    "each sampled conversation ends with one whole result, through kills",
    async () => {
      let hung = true;
      const { start, calls, results, settled } = await fleet(
        database(),
        ({ say }) => hung || say(verdict("good")),
      );
      const sampling = { sampleBy: "conversation", sampleRate: long ? 0.9 : 0.2 } as const;
      const options = { ...sampling, conversationIdle: "300ms", judgeTimeout: "5s" };
      const turns = realTurns();
      const admitted = new Set<string>();
      const nameOf = (turn: { tenantId: string; conversationId?: string }) =>
        `${turn.tenantId} ${turn.conversationId}`;

      // Two processes take a third of the turns, and are killed with calls open. The next two are killed too.
      for (const part of [0, 1, 2]) {
        const members = [0, 1].map(async (side) => {
          const own = turns.filter((_, index) => index % 6 === 2 * part + side);
          const member = await start({ scope: "conversation", options });
          const statuses = await member.ask("submitEach", own);
          for (const turn of own.filter((_, at) => statuses[at] === "admitted"))
            admitted.add(nameOf(turn));
          return member;
        });
        const pair = await Promise.all(members);
        if (part === 2) break;
        await until(() => calls.some(({ member }) => pair.some(({ name }) => name === member)));
        await Promise.all(pair.map(({ kill }) => kill()));
        hung = false;
      }
      await settled();

      const current = (await results()).filter(({ superseded }) => !superseded);
      const lengthOf = (name: string) => turns.filter((turn) => nameOf(turn) === name).length;
      report({ turns: turns.length, conversations: admitted.size, calls: calls.length });
      expect(admitted.size).toBeGreaterThan(60);
      expect(current.map((result) => [nameOf(result), result.turns, result.score]).sort()).toEqual(
        [...admitted].map((name) => [name, lengthOf(name), 100]).sort(),
      );
    },
  );

  it("8 processes that see a fall and a recovery raise one alert and resolve it once", async () => {
    const { startMany } = await fleet(database(), ({ run, say }) =>
      say(verdict(run < 40 ? "bad" : "good")),
    );
    const members = await startMany(8);
    for (const [from, to] of [
      [0, 40],
      [40, 200],
    ] as const) {
      await Promise.all(members.map(({ ask }) => ask("submit", from, to)));
      await Promise.all(members.map(({ ask }) => ask("drain")));
    }
    const heard = async () =>
      (await Promise.all(members.map(({ ask }) => ask("heard")))).flatMap(({ alerts }) => alerts);
    await until(async () => (await heard()).length >= 2);
    report({ alerts: await heard() });
    expect((await heard()).sort()).toEqual(["low-score firing", "low-score resolved"]);
  });
}

/** Steady traffic through one host, while `disturb` takes its database away for a time. */
async function outage(
  database: Database,
  disturb: (pid: number, noticed: () => Promise<unknown>) => Promise<void>,
) {
  const { start, calls, results } = await fleet(database);
  const host = await start();
  await host.ask("startTraffic", 20);
  await until(() => calls.length >= 20);
  await disturb(Number(host.pid), async () => {
    await until(async () => (await host.ask("heard")).errors.includes("store-unavailable"));
    await sleep(long ? 20_000 : 500);
  });

  // No drain and no flush: it has to go on by itself.
  const observed = await host.ask("stopTraffic");
  await until(async () => (await results().catch(() => [])).length >= observed);
  const all = await results();
  report({ observed, results: all.length, calls: calls.length });
  expect([
    all.length,
    distinct(all.map(({ runId }) => runId)),
    sum(all.map(({ score }) => score ?? 0)),
  ]).toEqual([observed, observed, 100 * observed]);
  expect((await host.ask("heard")).errors).toEqual(["store-unavailable"]);
}

describe("SQLite", { timeout }, () => {
  trials(sqlite);

  it("a locked file never reaches the host, and judging resumes", async () => {
    const database = sqlite();
    await outage(database, async (_pid, noticed) => {
      const locker = new Sqlite(database.path);
      locker.exec("BEGIN EXCLUSIVE");
      await noticed();
      locker.close();
    });
  });

  it.skipIf(process.platform !== "linux")(
    "a full disk never reaches the host, and judging resumes",
    async () => {
      await outage(sqlite(), async (pid, noticed) => {
        // With a file size limit of 0, every write fails as it would on a full disk.
        await run("prlimit", [`--pid=${pid}`, "--fsize=0:"]);
        await noticed();
        await run("prlimit", [`--pid=${pid}`, "--fsize=unlimited:"]);
      });
    },
  );
});

describe.skipIf(!postgresUrl)("PostgreSQL", { timeout }, () => {
  trials(postgres);

  it.skipIf(!postgresBin)(
    "a server crash never reaches the host, and judging resumes",
    async () => {
      const directory = scratchDir();
      const server = (command: string) =>
        run(join(import.meta.dirname, "../../scripts/postgres"), [command, directory]);
      const url = (await server("start")).stdout.trim();
      onTestFinished(async () => void (await server("stop")));
      await outage(postgres(url), async (_pid, noticed) => {
        await server("crash");
        await noticed();
        await server("start");
      });
    },
  );
});
