// Two route handlers for a host that freezes a function once it has answered.
import { createSpotcheck, type Store } from "@spotcheck/core";
import { emptyResponse } from "@spotcheck/judges";

type Handler = (request: Request) => Promise<Response>;

/** `waitUntil` is the host's: `after` from "next/server", or `waitUntil` from "@vercel/functions". */
export function createRoutes(
  store: Store,
  waitUntil: (work: Promise<unknown>) => void,
): { chat: Handler; cron: Handler } {
  const spotcheck = createSpotcheck({
    options: { enabled: true, sampleRate: 1 },
    judges: [emptyResponse()],
    store,
    worker: "manual",
    waitUntil,
  });

  return {
    /** POST /api/chat: answers at once. The run is stored after the response. */
    async chat(request) {
      const { id, question } = (await request.json()) as { id: string; question: string };
      const answer = `You asked: ${question}`;
      spotcheck.observe({ id, agentName: "support", messages: question, response: answer });
      return Response.json({ answer });
    },

    /** GET /api/cron, on a schedule: judges what is queued, within the function's time limit. */
    async cron(request) {
      const secret = process.env.CRON_SECRET;
      if (!secret || request.headers.get("authorization") !== `Bearer ${secret}`) {
        return new Response(null, { status: 401 });
      }
      return Response.json(await spotcheck.drain({ timeout: "50s" }));
    },
  };
}
