// A long-running server that loses no run on SIGTERM. Spotcheck installs no handler of its own.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createSpotcheck } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";
import { sqliteStore } from "@spotcheck/sqlite";

const spotcheck = createSpotcheck({
  options: { enabled: true, sampleRate: 1 },
  judges: [emptyResponse()],
  store: sqliteStore({ path: process.argv[2] ?? "spotcheck.db" }),
});

const agent = spotcheck.wrap(async (question: string) => `You asked: ${question}`, {
  agentName: "support",
});
const server = createServer(async (request, response) =>
  response.end(await agent(await text(request))),
);
server.listen(0, "127.0.0.1", () => console.log(JSON.stringify(server.address())));

process.once("SIGTERM", () => {
  // Requests finish first, as they may still observe runs. Then the process ends by itself.
  server.close(() => spotcheck.close({ timeout: "10s" }));
});
