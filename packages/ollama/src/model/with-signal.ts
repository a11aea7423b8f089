import type { Failure } from "@spotcheck/core/adapter";
import type { Config, Fetch, Ollama } from "ollama";

/** The client's protected fields, which hold the user's `fetch` and headers. */
export interface ClientInternals {
  fetch: Fetch;
  config: Config;
}

/**
 * A view of the client whose requests stop with `signal`. The client has no way of its own to stop
 * a call that is not streamed, and the server would go on generating.
 */
export function withSignal(client: Ollama, signal: AbortSignal): Ollama {
  const send = (client as unknown as ClientInternals).fetch;
  const fetch: Fetch = async (url, init) => {
    const response = await send(url, { ...init, signal });
    // The client's own errors lose Retry-After, and it prints to stdout while it makes them.
    if (!response.ok) throw await readFailure(response);
    return response;
  };
  return Object.create(client, { fetch: { value: fetch } });
}

async function readFailure(response: Response): Promise<Failure> {
  const body = (await response.json().catch(() => undefined)) as { error?: string } | undefined;
  return { status: response.status, headers: response.headers, message: body?.error };
}
