import { createHmac } from "node:crypto";
import { inspect } from "node:util";
import type { Alert } from "@spotcheck/core";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { loopback } from "../../../tests/support/loopback.js";
import { slackNotifier, webhookNotifier } from "./index.js";

const key = Buffer.from("a signing key for these tests");
const secret = `whsec_${key.toString("base64")}`;
const options = { signal: new AbortController().signal };
const alert: Alert = {
  id: "incident-firing",
  incidentId: "incident",
  kind: "low-score",
  state: "firing",
  tenantId: "acme",
  agentName: "support",
  judge: "tone",
  version: "1",
  message: "Scores are low.",
  figures: { mean: 12 },
  worstRuns: [{ runId: "çalışma-7", tenantId: "acme", score: 0, reason: "Rude 🙄" }],
  at: Date.UTC(2020, 0, 1),
};

const receiver = () => loopback((_request, response) => response.end("ok"));

describe("webhookNotifier", () => {
  test("a receiver can verify the message, even of an old alert", async () => {
    const { url, requests } = await receiver();
    await webhookNotifier({ url, secret }).notify(alert, options);
    const { text, headers } = requests[0] as (typeof requests)[number];
    expect(new Webhook(secret).verify(text, headers as Record<string, string>)).toEqual({
      type: "alert.firing",
      timestamp: "2020-01-01T00:00:00.000Z",
      data: alert,
    });
    const signed = `incident-firing.${headers["webhook-timestamp"]}.${text}`;
    expect(headers["webhook-signature"]).toBe(
      `v1,${createHmac("sha256", key).update(signed).digest("base64")}`,
    );
  });

  test.each([
    [{ url: undefined, secret }, /url, but it is not set/],
    [{ url: "hooks.example/hidden", secret }, /url, but it is not one/],
    [{ url: "ftp://127.0.0.1/hidden", secret }, /http or https/],
    [{ url: "http://me:hidden@127.0.0.1/", secret }, /user or password/],
    [{ url: "http://127.0.0.1/", secret: undefined }, /secret .* not set/],
    [{ url: "http://127.0.0.1/", secret: "hidden word!" }, /not base64/],
  ])("refuses %j at start-up, without quoting it", (config, message) => {
    expect(() => webhookNotifier(config)).toThrow(message);
    expect(() => webhookNotifier(config)).not.toThrow(/hidden/);
  });
});

describe("slackNotifier", () => {
  async function send(changes: Partial<Alert>, link?: string) {
    const { url, requests } = await receiver();
    await slackNotifier({ url, link: () => link }).notify({ ...alert, ...changes }, options);
    return requests[0] as (typeof requests)[number];
  }

  test("run text cannot mention, link or format", async () => {
    const markup = "<!channel> <https://example.com|*here*> &";
    const worstRuns = [{ runId: markup, tenantId: "acme", score: 0, reason: markup }];
    const { text, json } = await send({ message: markup, worstRuns });
    expect(text).not.toMatch(/[<>]|"type":"mrkdwn"/);
    expect(json).toMatchObject({ mrkdwn: false, unfurl_links: false });
    expect(json.blocks[1].text).toEqual({
      type: "plain_text",
      text: "&lt;!channel&gt; &lt;https://example.com|*here*&gt; &amp;",
      emoji: false,
    });
  });

  test.each(["<", "😀"])("a long run of %s is clipped whole, within Slack's limit", async (one) => {
    const { json } = await send({ message: `x${one.repeat(10_000)}` });
    expect(json.blocks[1].text.text.length).toBeLessThanOrEqual(3000);
    expect(json.blocks[1].text.text).toMatch(/^x(&lt;|😀)+…$/u);
  });

  test("shows the worst runs and the link", async () => {
    const { json } = await send({}, "https://example.com/?a=x|y>&b");
    expect(json.blocks[2].elements[0].text).toBe("çalışma-7 scored 0: Rude 🙄");
    expect(json.blocks[3].text.text).toBe("<https://example.com/?a=x%7Cy%3E&amp;b|Open>");
  });
});

describe.each([
  ["webhook", (url: string) => webhookNotifier({ url, secret })],
  ["slack", (url: string) => slackNotifier({ url })],
])("a failed %s delivery", (_name, create) => {
  test.each([
    [500, /HTTP 500/],
    [302, /Redirects are not followed/],
    ["reset", /The request failed \(\w+\)/],
  ])("rejects on %s, after one request, and keeps the url secret", async (answer, message) => {
    const { url, requests } = await loopback((request, response) =>
      typeof answer === "number"
        ? response.writeHead(answer, { location: "/hidden" }).end(request.url)
        : response.destroy(),
    );
    const error = await Promise.resolve(create(`${url}/hidden`).notify(alert, options)).catch(
      (thrown) => thrown,
    );
    expect(error.message).toMatch(message);
    expect(inspect(error)).not.toMatch(/hidden|127\.0\.0\.1/);
    expect(requests).toHaveLength(1);
  });

  test("stops when it is aborted", async () => {
    const controller = new AbortController();
    const { url } = await loopback(() => controller.abort());
    await expect(create(url).notify(alert, controller)).rejects.toThrow(/AbortError/);
  });
});
