import { expect, test, vi } from "vitest";
import { PATIENTLY, record, workspace } from "../../test/workspace.ts";

async function serving(args: string, env = {}) {
  const server = workspace().start(`serve --port 0${args}`, env);
  const url = await vi.waitUntil(() => /http:\S+/.exec(server.output.stdout)?.[0], PATIENTLY);
  const call = (path: string, headers = {}, body?: object) =>
    fetch(`${url}/api/${path}`, {
      headers: { "content-type": "application/json", ...headers },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  return { ...server, url, call };
}

test("serve listens on loopback, judges nothing by default, and stops on SIGTERM", async () => {
  const { url, call, child, exitCode } = await serving("");
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await (await call("runs", {}, record("a"))).text()).toContain('"disabled"');
  child.kill("SIGTERM");
  expect(await exitCode).toBe(0);
});

test("with a sample rate it judges what is posted, and with a token it asks for it", async () => {
  const { call } = await serving(" --sample-rate 1 --judge empty-response", {
    SPOTCHECK_TOKEN: "a-token-for-this-test",
  });
  const headers = { authorization: "Bearer a-token-for-this-test" };
  expect((await call("summary")).status).toBe(401);
  expect(await (await call("runs", headers, record("a"))).text()).toContain('"admitted"');
  await vi.waitFor(async () => {
    expect(await (await call("summary", headers)).text()).toContain('"mean":100');
  }, PATIENTLY);
});

test("serve refuses to listen beyond loopback without a token", async () => {
  const { cli, files } = workspace(undefined, { SPOTCHECK_TOKEN: undefined });
  expect(await cli("serve --port 0 --host 0.0.0.0")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("SPOTCHECK_TOKEN"),
  });
  expect(files()).toEqual([]);
});

test("report writes one file, which covers old runs too", async () => {
  const { cli, read } = workspace([
    record("a", { agentName: "<b>old</b>", completedAt: "2020-01-01" }),
  ]);
  await cli("run runs.jsonl");
  expect((await cli("report")).code).toBe(0);
  expect(read("spotcheck-report.html")).toMatch(/^<!doctype html>.*&lt;b(>|&gt;)old/s);
  expect((await cli("report -o missing/report.html")).stderr).toContain(
    "its folder does not exist",
  );
});
