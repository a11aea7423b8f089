import { expect, test } from "vitest";
import { loopback } from "../../tests/support/loopback.js";
import { runNode } from "../../tests/support/run-node.js";

test("the receiver gets the alert again after an error, and then its resolution", async () => {
  const { url, requests } = await loopback((_request, response) =>
    response.writeHead(requests.length === 1 ? 503 : 204).end(),
  );
  const env = { ALERT_URL: url, ALERT_SECRET: Buffer.from("a test key").toString("base64") };
  const { code, stdout, stderr } = await runNode(new URL("webhook.ts", import.meta.url), [], {
    env,
  });

  expect(code).toBe(0);
  expect(stdout.match(/^\w+/gm)).toEqual(["firing", "resolved"]);
  expect(stderr).toMatch(/HTTP 503/);
  expect(requests.map(({ json }) => json.type)).toEqual([
    "alert.firing",
    "alert.firing",
    "alert.resolved",
  ]);
  expect(requests[1]?.headers["webhook-id"]).toBe(requests[0]?.headers["webhook-id"]);
});
