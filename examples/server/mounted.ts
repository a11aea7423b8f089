// An app that gives each of its customers the dashboard and the API, for their own runs only.
import { serve } from "@hono/node-server";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";
import { createApp } from "@spotcheck/server";
import { Hono } from "hono";
import { parse } from "hono/utils/cookie";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [emptyResponse()],
});

// Your own sign-in goes here. In this one, anyone can become any tenant at /sign-in/<tenant>.
const sessions = new Map<string, { tenantId: string }>();

const quality = createApp({
  spotcheck,
  authorize: (request) => sessions.get(parse(request.headers.get("cookie") ?? "").session ?? ""),
});

const app = new Hono().route("/quality", quality).get("/sign-in/:tenantId", (c) => {
  const session = crypto.randomUUID();
  sessions.set(session, { tenantId: c.req.param("tenantId") });
  c.header("Set-Cookie", `session=${session}; Path=/; HttpOnly; SameSite=Lax`);
  return c.redirect("/quality");
});

const run = { id: "ticket-1", agentName: "support", messages: "Where is my order?" };
spotcheck.observe({ ...run, tenantId: "acme", response: "It arrives on Friday." });
spotcheck.observe({ ...run, tenantId: "globex", response: "" });
await spotcheck.drain();

serve(
  { fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) },
  ({ port }) => console.log(`Open http://127.0.0.1:${port}/sign-in/acme`),
);
