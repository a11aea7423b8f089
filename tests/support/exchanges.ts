// Recorded HTTP exchanges with real providers, and a loopback server that plays them again.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loopback, sendJson } from "./loopback.ts";
import { dataDir } from "./outside.ts";

// biome-ignore lint/suspicious/noExplicitAny: recorded bodies have every shape
type Body = any;

export interface Exchange {
  source: string;
  url: string;
  request: Body;
  status: number;
  headers: Record<string, string>;
  json?: Body;
  /** The raw stream. */
  text?: string;
}

export function readExchangeFile(path: string): string {
  return readFileSync(join(dataDir ?? "", "exchanges", path), "utf8");
}

export function readExchanges(...paths: string[]): Exchange[] {
  return paths.flatMap((path) =>
    readExchangeFile(path)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
}

/** The events of a recorded stream, whether server-sent or JSON Lines. */
export function eventsOf({ text = "" }: Exchange): Body[] {
  return text
    .split("\n")
    .map((line) => line.replace(/^data: ?/, ""))
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
}

/** A server that answers every request with the exchange last given to `load`. */
export async function replayServer() {
  let current: Pick<Exchange, "status" | "json" | "text">;
  const server = await loopback((_request, response) => {
    if (current.text === undefined) return sendJson(response, current.json, current.status);
    response.writeHead(current.status, { "content-type": "text/event-stream" }).end(current.text);
  });
  return {
    ...server,
    load(exchange: typeof current) {
      current = exchange;
    },
  };
}

/** Everything that a caller gets from a call: its reply, or its chunks, and its error. */
export async function consume(call: PromiseLike<Body>) {
  const chunks: unknown[] = [];
  try {
    const reply = await call;
    if (!(Symbol.asyncIterator in reply)) return { reply };
    for await (const chunk of reply) chunks.push(chunk);
    return { chunks };
  } catch (error) {
    return { chunks, error: { type: (error as Error).constructor, text: String(error) } };
  }
}
