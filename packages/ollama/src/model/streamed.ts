import type { Failure } from "@spotcheck/core/adapter";
import type { ChatResponse, Config, Fetch, Ollama } from "ollama";

/** The client's protected fields, which hold the user's `fetch` and headers. */
export interface ClientInternals {
  fetch: Fetch;
  config: Config;
}

/**
 * A view of the client whose calls are streamed, since Node's `fetch` gives up on a server that
 * stays silent for 300 seconds, and are handed over whole. The client's own streams take no signal,
 * and print the lines that they cannot read.
 */
export function streamed(client: Ollama, signal: AbortSignal): Ollama {
  const send = (client as unknown as ClientInternals).fetch;
  const fetch: Fetch = async (url, init) => {
    const body = JSON.stringify({ ...JSON.parse(init?.body as string), stream: true });
    const response = await send(url, { ...init, body, signal });
    // The client's own errors lose Retry-After, and it prints to stdout while it makes them.
    if (!response.ok) throw await readFailure(response);
    return Response.json(joinChunks(await response.text()));
  };
  return Object.create(client, { fetch: { value: fetch } });
}

function joinChunks(lines: string): object {
  const chunks: (Partial<ChatResponse & { error: string }> | null)[] = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const last = chunks.at(-1);
  if (last?.error) throw { message: last.error } satisfies Failure;
  return { ...last, message: { content: chunks.map((chunk) => chunk?.message?.content).join("") } };
}

async function readFailure(response: Response): Promise<Failure> {
  const body = (await response.json().catch(() => undefined)) as { error?: string } | undefined;
  return { status: response.status, headers: response.headers, message: body?.error };
}
