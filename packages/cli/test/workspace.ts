import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { loopback, type Received } from "../../../tests/support/loopback.ts";
import { sendOpenAI } from "../../../tests/support/openai-replies.ts";
import { runNode } from "../../../tests/support/run-node.ts";
import { scratchDir } from "../../../tests/support/scratch.ts";

export const BIN = fileURLToPath(new URL("../dist/bin.js", import.meta.url));

/** A run that `empty-response` scores 100 or, with an empty response, 0. */
export function record(id: string, fields: object = {}) {
  return {
    id,
    agentName: "support",
    messages: `Question ${id}`,
    response: "An answer.",
    ...fields,
  };
}

export function records(length: number, fields: (index: number) => object = () => ({})) {
  return Array.from({ length }, (_, index) => record(`run_${index}`, fields(index)));
}

export function jsonLines(values: unknown[]) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}

/** Arguments are given as one string, split at spaces, or as an array. */
type Args = string | string[];
const split = (args: Args) => (typeof args === "string" ? args.split(" ") : args);

/** An empty folder in which to run the built command. `runs` are written to runs.jsonl. */
export function workspace(runs?: unknown[], env: Record<string, string | undefined> = {}) {
  const cwd = scratchDir();
  const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);
  if (runs) write("runs.jsonl", jsonLines(runs));

  async function cli(args: Args, options: { input?: string; env?: typeof env } = {}) {
    const ended = await runNode(BIN, split(args), {
      ...options,
      cwd,
      env: { ...env, ...options.env },
    });
    return {
      ...ended,
      get json() {
        return JSON.parse(ended.stdout);
      },
    };
  }

  function start(args: Args, ownEnv: typeof env = {}) {
    const child = spawn(process.execPath, [BIN, ...split(args)], {
      cwd,
      env: { ...process.env, ...env, ...ownEnv },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, output, exitCode: once(child, "close").then(([code]) => code) };
  }

  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  return { cwd, cli, start, write, read, files: () => readdirSync(cwd) };
}

interface Schema {
  properties: Record<string, { enum?: string[]; anyOf?: [Schema] }>;
}

/** A call that rubrics share has a verdict for each. */
function bestFor({ properties }: Schema): object {
  return Object.fromEntries(
    Object.entries(properties).map(([key, field]) => [
      key,
      field.anyOf ? bestFor(field.anyOf[0]) : (field.enum?.[0] ?? "It was done."),
    ]),
  );
}

/** Gives the best label that the request's schema offers. */
export function bestVerdict(request: Received) {
  return JSON.stringify(bestFor(request.json.response_format.json_schema.schema));
}

export const MODEL = "--model openai:gpt-4o-mini";

/** A stand-in for OpenAI on loopback, with the variables that point the command at it. */
export async function provider(
  handle: Parameters<typeof loopback>[0] = (request, response) =>
    sendOpenAI(request, response, bestVerdict(request)),
) {
  const { url, requests } = await loopback(handle);
  return { requests, env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "sk-test-key" } };
}

export const PATIENTLY = { timeout: 30_000, interval: 25 };
