import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";

test("each customer of the app sees only their own scores", async () => {
  const script = fileURLToPath(new URL("mounted.ts", import.meta.url));
  const child = spawn(process.execPath, [script], { env: { ...process.env, PORT: "0" } });
  onTestFinished(() => void child.kill());
  const url = /http:\/\/[^/]+/.exec(String(await once(child.stdout, "data")))?.[0];

  async function summaryFor(tenantId: string) {
    const { headers } = await fetch(`${url}/sign-in/${tenantId}`, { redirect: "manual" });
    const cookie = headers.get("set-cookie")?.split(";")[0] ?? "";
    return (await fetch(`${url}/quality/api/summary`, { headers: { cookie } })).json();
  }

  expect(await summaryFor("acme")).toMatchObject([{ tenantId: "acme", mean: 100 }]);
  expect(await summaryFor("globex")).toMatchObject([{ tenantId: "globex", mean: 0 }]);
  expect((await fetch(`${url}/quality/api/summary`)).status).toBe(403);
});
