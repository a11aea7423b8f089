// OpenAI and Anthropic on loopback, with their caches, batches and bills. It needs no test runner.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { type AccountOptions, found, openAccount, Refusal } from "./account.ts";
import { anthropicApi } from "./anthropic.ts";
import { openaiApi } from "./openai.ts";

export interface ProviderOptions extends AccountOptions {
  /**
   * Awaited before a request takes effect, with a route such as `"POST /v1/batches"`. If it throws,
   * the connection is cut. Kill a process here, or in `after`.
   */
  before?: (route: string) => unknown;
  /** The same, once the request has taken effect and before the client hears of it. */
  after?: (route: string) => unknown;
}

const ID = /(?:batch|file)_\d+/;

/** It knows the models in `TARIFFS`. */
export async function billingProvider(options: ProviderOptions = {}) {
  const account = openAccount(options);
  const apis = [openaiApi(account), anthropicApi(account)] as const;
  const routes = { ...apis[0].routes, ...apis[1].routes };

  async function respond(request: IncomingMessage): Promise<[status: number, body: unknown]> {
    const url = new URL(request.url ?? "", origin);
    const route = `${request.method} ${url.pathname.replace(ID, ":id")}`;
    const headers = { "content-type": request.headers["content-type"] ?? "" };
    const body = new Response(new Uint8Array(await buffer(request)), { headers });
    await options.before?.(route);
    account.endBatches();
    try {
      const answer = await found(routes[route])({
        url,
        id: ID.exec(url.pathname)?.[0] ?? "",
        body,
      });
      await options.after?.(route);
      return [200, answer];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const type = error.status === 404 ? "not_found_error" : "invalid_request_error";
      return [error.status, { type: "error", error: { type, message: error.message } }];
    }
  }

  const server = createServer((request, response) =>
    respond(request).then(
      ([status, body]) => {
        const isFile = typeof body === "string";
        response.writeHead(status, { "content-type": isFile ? "text/plain" : "application/json" });
        response.end(isFile ? body : JSON.stringify(body));
      },
      () => response.destroy(),
    ),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    /** The variables that point both SDKs here. */
    env: {
      OPENAI_BASE_URL: `${origin}/v1`,
      OPENAI_API_KEY: "loopback",
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: "loopback",
    },
    /** One for each request that was answered. */
    charges: account.charges,
    billUsd: () => account.charges.reduce((sum, { usd }) => sum + usd, 0),
    /** Every batch that was ever made, deleted ones too. */
    batches: account.batches,
    endBatches: () => account.endBatches(0),
    /** How many files and batches with transcripts in them the provider still holds. */
    copies: () => apis[0].copies() + apis[1].copies(),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
