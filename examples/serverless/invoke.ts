// Plays the host: one process for one request, killed once its waitUntil work is done.
import { writeSync } from "node:fs";
import { sqliteStore } from "@spotcheck/sqlite";
import { createRoutes } from "./routes.ts";

const [path = "spotcheck.db", route = "chat", id = "request-1"] = process.argv.slice(2);
const lingering: Promise<unknown>[] = [];
const routes = createRoutes(sqliteStore({ path }), (work) => lingering.push(work));

const headers = { authorization: `Bearer ${process.env.CRON_SECRET}` };
const body = JSON.stringify({ id, question: "Where is my order?" });
const response = await (route === "cron"
  ? routes.cron(new Request("http://localhost/api/cron", { headers }))
  : routes.chat(new Request("http://localhost/api/chat", { method: "POST", body })));

writeSync(1, await response.text());
await Promise.all(lingering);
process.kill(process.pid, "SIGKILL");
