import { expect, test, vi } from "vitest";
import { MODEL, PATIENTLY, provider, record, workspace } from "../../test/workspace.ts";

test("serve judges a conversation after the quiet that it is told, and results finds a complaint", async () => {
  const { env } = await provider();
  const { cli, start } = workspace(undefined, env);
  const { output } = start(
    `serve --port 0 --sample-rate 1 --judge goal-reached ${MODEL} --conversation-idle 1s`,
  );
  const url = await vi.waitUntil(() => /http:\S+/.exec(output.stdout)?.[0], PATIENTLY);
  const post = (path: string, body: object) =>
    fetch(`${url}/api/${path}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  await post(
    "runs",
    ["a", "b"].map((id) => record(id, { conversationId: id })),
  );
  await post("feedback", { runId: "b", positive: false });

  const runIds = async (flags = "") =>
    (await cli(`results --json${flags}`)).json.items.map(({ runId }) => runId).sort();
  await expect.poll(() => runIds(), PATIENTLY).toEqual(["a", "b"]);
  expect(await runIds(" --feedback negative")).toEqual(["b"]);
});
