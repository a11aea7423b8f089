import { fork } from "node:child_process";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { createSpotcheck, type StoredResult } from "@spotcheck/core";
import { onTestFinished, vi } from "vitest";
import { loopback } from "../support/loopback.ts";
import { sendOpenAI } from "../support/openai-replies.ts";
import { type Database, openStore } from "./database.ts";
import type { Commands, MemberSettings } from "./member.ts";

export interface ProviderCall {
  /** The number in the run's id. */
  run: number;
  /** Which process made it. */
  member: string;
  response: ServerResponse;
  say(text: string): void;
}

export const verdict = (label: string) => JSON.stringify({ justification: "Because.", label });

export const until = <Value>(check: () => Promise<Value> | Value) =>
  vi.waitUntil(check, { timeout: 600_000, interval: 50 });

/** Real processes on one database, with a provider on loopback that does as `provide` says. */
export async function fleet(
  database: Database,
  provide: (call: ProviderCall) => unknown = ({ say }) => say(verdict("good")),
) {
  const calls: ProviderCall[] = [];
  const provider = await loopback((request, response) => {
    const call = {
      run: Number(/#(\d+)#/.exec(request.text)?.[1]),
      member: String(request.headers.authorization).replace("Bearer ", ""),
      response,
      say: (text: string) => sendOpenAI(request, response, { text, usage: USAGE }),
    };
    calls.push(call);
    return provide(call);
  });
  const reader = createSpotcheck({ store: await openStore(database) });
  onTestFinished(() => reader.close());
  let members = 0;

  async function start(settings: Omit<MemberSettings, "database"> = {}) {
    const name = `member-${members++}`;
    const child = fork(
      new URL("member.ts", import.meta.url),
      [JSON.stringify({ database, ...settings })],
      {
        env: { ...process.env, OPENAI_BASE_URL: `${provider.url}/v1`, OPENAI_API_KEY: name },
        execArgv: [],
      },
    );
    const exited = once(child, "exit");
    const kill = async () => void (child.kill("SIGKILL") && (await exited));
    onTestFinished(kill);
    const died = exited.then(() => Promise.reject(new Error(`${name} died.`)));
    died.catch(() => {});
    const answer = async () => (await Promise.race([once(child, "message"), died]))[0][0];
    await answer();

    function ask<Name extends keyof Commands>(...message: [Name, ...Parameters<Commands[Name]>]) {
      child.send(message, () => {});
      return answer() as ReturnType<Commands[Name]>;
    }
    return { name, pid: child.pid, ask, kill };
  }

  /** Every result ever stored, so that a second one for a run would show. */
  async function results() {
    const all: StoredResult[] = [];
    let cursor: string | undefined;
    do {
      const page = await reader.results({ includeSuperseded: true, limit: 10_000, cursor });
      all.push(...page.items);
      cursor = page.cursor;
    } while (cursor);
    return all;
  }

  return {
    calls,
    reader,
    results,
    start,
    startMany: (count: number, settings?: Parameters<typeof start>[0]) =>
      Promise.all(Array.from({ length: count }, () => start(settings))),
    settled: () => until(async () => (await reader.status()).pending === 0),
  };
}

/** At the members' prices, each reply costs a cent. */
const USAGE = { inputTokens: 900, outputTokens: 20 };
export const REPLY_USD = 0.01;
