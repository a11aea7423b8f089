// What a user does after installing, whichever way the packages came.
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { sendAnthropic } from "../../../packages/anthropic/test/replies.ts";
import { firstVerdict } from "../../../tests/support/first-verdict.ts";
import { loopback } from "../../../tests/support/loopback.ts";
import { ROOT } from "../../workspace.ts";
import type { Env, Folder } from "./folder.ts";
import { readPage } from "./markdown.ts";
import { typeErrors } from "./typescript.ts";

const BIN = "node_modules/.bin/spotcheck";

/** One answer and one empty answer, so `empty-response` has a mean of 50. */
const RUNS = [
  { id: "a", agentName: "support", messages: "When do you open?", response: "At 9:00." },
  { id: "b", agentName: "support", messages: "And on Sunday?", response: "" },
];

/** A scripted stand-in for Anthropic, with the variables that point its SDK there. */
export async function scriptedAnthropic(): Promise<{ env: Env; requests: unknown[] }> {
  const { url, requests } = await loopback((request, response) => {
    const text = firstVerdict(request.json.output_config.format.schema);
    sendAnthropic(request, response, { text });
  });
  return { requests, env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "test-key" } };
}

export async function runReadmeExample(project: Folder): Promise<void> {
  project.write("score.mts", readPage(join(ROOT, "README.md")).samples[0]?.code ?? "");
  expect(typeErrors(project.path, ["score.mts"], { noEmit: false })).toEqual([]);
  const { env, requests } = await scriptedAnthropic();
  // As pasted, except on Node 20, which needs it compiled.
  const isOld = (await project.run("node", ["--version"])).startsWith("v20.");
  const summary = await project.run("node", [isOld ? "score.mjs" : "score.mts"], env);
  expect(requests).toHaveLength(1);
  expect(summary).toMatch(/judge: 'task-completion',[^}]*scored: 1,/);
}

/** Runs `spotcheck run` on two runs, and returns its rows by judge. */
export async function judgeRuns(
  project: Folder,
  flags: string[],
  env: Env = {},
): Promise<Record<string, unknown>> {
  project.write("runs.json", RUNS);
  const report = JSON.parse(await project.run(BIN, ["run", "runs.json", "--json", ...flags], env));
  expect(report).toMatchObject({ read: 2, admitted: 2 });
  return Object.fromEntries(report.judges.map((row: { judge: string }) => [row.judge, row]));
}

/** The command's first steps: `run`, then `serve` on what it stored, then `init` and `run`. */
export async function useCommand(project: Folder): Promise<void> {
  const free = await judgeRuns(project, ["--db", "free.db", "--no-config"]);
  expect(free["empty-response"]).toMatchObject({ scored: 2, mean: 50 });

  const server = project.start(BIN, ["serve", "--db", "free.db", "--port", "0"]);
  onTestFinished(() => void server.kill("SIGKILL"));
  let output = "";
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (text) => (output += text));
  await vi.waitFor(() => expect(output).toContain("http://127.0.0.1"), { timeout: 60_000 });
  const url = /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0];
  const page = await (await fetch(`${url}/`)).text();
  const script = await fetch(`${url}/${/<script[^>]* src="([^"]+)"/.exec(page)?.[1]}`);
  expect(script.headers.get("content-type")).toContain("javascript");
  expect(await (await fetch(`${url}/api/results`)).text()).toContain('"judge":"empty-response"');
  server.kill("SIGTERM");
  await once(server, "close");

  await project.run(BIN, ["init", "--force"]);
  const configured = await judgeRuns(project, ["--db", "configured.db"]);
  expect(configured.concise).toMatchObject({ scored: 1, skipped: 1, mean: 100 });
}

export async function useModelFlag(project: Folder): Promise<void> {
  const { env } = await scriptedAnthropic();
  const flags = "--db model.db --no-config --model anthropic:claude-haiku-5-5 --sample-rate 1";
  const rows = await judgeRuns(project, flags.split(" "), env);
  expect(rows["task-completion"]).toMatchObject({ scored: 2, failed: 0 });
}
