import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { SpotcheckError } from "@spotcheck/core";
import { ANY_HOST, hostnameOf, isLoopback } from "./access/hosts.js";
import { type AppOptions, createApp } from "./create-app.js";

const CLOSE_GRACE_MS = 2000;
const IDLE_CHECK_MS = 20;
/** Where to reach a server that listens on every address. */
const LOCAL_NAMES: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

export interface ServeOptions extends Omit<AppOptions, "basePath"> {
  /** 0 takes any free port. */
  port: number;
  /** The address to listen on. Default: `"127.0.0.1"`. Any but loopback needs `token`. */
  host?: string | undefined;
}

export interface RunningServer {
  /** Where the dashboard is, such as `http://127.0.0.1:4680`. */
  readonly url: string;
  /** Stops listening, gives open requests two seconds, and observes held traces. The instance stays open. */
  close(): Promise<void>;
}

async function listen(server: Server, port: number, host: string): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SpotcheckError(
      "invalid-config",
      code === "EADDRINUSE"
        ? `Port ${port} is in use. Choose another, or 0 for any free one.`
        : `Cannot listen on ${host}, port ${port} (${code}). Check the host and the port.`,
    );
  }
}

async function stop(server: Server): Promise<void> {
  const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
  const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
  await once(server.close(), "close");
  clearTimeout(deadline);
  clearInterval(idle);
}

/** Starts the dashboard and the API on a port of their own. */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  const { port, host = "127.0.0.1", ...appOptions } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new SpotcheckError("invalid-config", `port must be from 0 to 65535, but is ${port}.`);
  }
  const address = host.replace(/^\[(.*)\]$/, "$1");
  const name = hostnameOf(isIPv6(address) ? `[${address}]` : address) ?? address;
  const isExposed = !isLoopback(name);
  if (isExposed && appOptions.token === undefined) {
    throw new SpotcheckError(
      "invalid-config",
      `Listening on ${JSON.stringify(host)} opens transcripts to other machines, so it needs a token (SPOTCHECK_TOKEN). Set one, or stay on 127.0.0.1.`,
    );
  }
  // Other machines know this one by names that it cannot guess, and there the token guards it.
  if (isExposed && !appOptions.allowedHosts?.length) appOptions.allowedHosts = [ANY_HOST];

  const { fetch, close } = createApp(appOptions);
  const server = createServer(getRequestListener(fetch, { overrideGlobalObjects: false }));
  await listen(server, port, address);
  let stopping: Promise<void> | undefined;
  return {
    url: `http://${LOCAL_NAMES[name] ?? name}:${(server.address() as AddressInfo).port}`,
    close() {
      stopping ??= stop(server).then(close);
      return stopping;
    },
  };
}
