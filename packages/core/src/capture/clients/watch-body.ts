import { ReadableStream } from "node:stream/web";
import type { StreamWatcher } from "./watch-stream.js";

/** Watches a response's server-sent events in place, for a reader that does its own decoding. */
export function watchBody(response: Response, watcher: StreamWatcher): void {
  const { body } = response;
  if (!body) return;
  const decoder = new TextDecoder();
  let openLine = "";

  function readEvents(bytes: Uint8Array): void {
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = openLine + lines[0];
    openLine = lines.pop() ?? "";
    for (const line of lines) {
      const event = line.startsWith("data:") ? parseEvent(line.slice("data:".length)) : undefined;
      if (event?.type === "error") watcher.ended("failed");
      else if (event) watcher.chunk(event);
    }
  }

  async function* pass(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    try {
      for await (const bytes of source) {
        readEvents(bytes);
        yield bytes;
      }
      watcher.ended("failed");
    } catch (error) {
      watcher.rejected(error);
      throw error;
    } finally {
      watcher.ended("aborted");
    }
  }

  Object.defineProperty(response, "body", { value: ReadableStream.from(pass(body)) });
}

/** What is not JSON is for the real reader to complain about. */
function parseEvent(data: string): { type?: unknown } | undefined {
  try {
    return JSON.parse(data);
  } catch {
    return undefined;
  }
}
